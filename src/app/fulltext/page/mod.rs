//! From a publisher's answer to an article, or to the reason why there is none.

mod supplied;

pub use supplied::text_of_file;

use crate::domain::record::{Document, FullText, TextStatus};
use crate::formats::article;
use crate::net::client::{NetError, Reply};
use crate::net::publisher::PageError;
use serde::{Deserialize, Serialize};
use std::io::{Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

const PDF_SECONDS: u64 = 20;
const PDF_MEMORY: u64 = 1 << 30;

/// One page as `lookout extract` reports it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Extracted {
    pub text: String,
    pub status: TextStatus,
    pub detail: String,
    pub title: String,
    pub authors: Vec<String>,
    pub date: Option<String>,
    pub canonical_url: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Extraction {
    pub pages: Vec<Extracted>,
}

impl From<Document> for Extracted {
    fn from(Document { record, text }: Document) -> Self {
        let FullText {
            status,
            body,
            detail,
            canonical_url,
        } = text;
        let date = record.date.map(|date| date.to_string());
        Self {
            text: body,
            status,
            detail,
            title: record.title,
            authors: record.details.authors,
            date,
            canonical_url,
        }
    }
}

pub async fn read_page(answer: Result<Reply, PageError>) -> Document {
    let reply = match answer {
        Ok(reply) if reply.status.is_success() => reply,
        Ok(reply) => {
            let status = match reply.status.as_u16() {
                402 => TextStatus::Partial,
                401 | 403 | 406 | 451 => TextStatus::Blocked,
                // A rate limit passes, so the page may be tried again.
                429 => TextStatus::Failed,
                _ if article::extract(&reply.body[..reply.body.len().min(100_000)], None)
                    .text
                    .status
                    == TextStatus::Blocked =>
                {
                    TextStatus::Blocked
                }
                _ => TextStatus::Failed,
            };
            return Document::without_text(status, NetError::Status(reply.status));
        }
        Err(error @ PageError::Net(_)) => return Document::without_text(TextStatus::Failed, error),
        Err(error) => return Document::without_text(TextStatus::Blocked, error),
    };
    tokio::task::spawn_blocking(move || read_document(&reply.body, reply.charset()))
        .await
        .unwrap_or_else(|error| Document::without_text(TextStatus::Failed, error))
}

fn read_document(bytes: &[u8], charset: Option<&str>) -> Document {
    if !article::is_pdf(bytes) {
        return article::extract(bytes, charset);
    }
    read_pdf_apart(bytes).unwrap_or_else(|_| {
        Document::without_text(
            TextStatus::Failed,
            "the PDF is damaged, or takes too much time or memory",
        )
    })
}

/// A PDF can unpack without end, so it is read by a second process with limits on time and memory.
fn read_pdf_apart(bytes: &[u8]) -> anyhow::Result<Document> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind()?;
    let mut command = Command::new(std::env::current_exe()?);
    command
        .args(["extract", "--json", "--threads", "1", "/dev/stdin"])
        .stdin(file)
        .stderr(Stdio::null());
    let set_limits = || {
        for (resource, limit) in [
            (libc::RLIMIT_CPU, PDF_SECONDS),
            (libc::RLIMIT_DATA, PDF_MEMORY),
            (libc::RLIMIT_CORE, 0),
        ] {
            // SAFETY: the pointer is to a live value, and setrlimit may be called between fork and exec.
            unsafe {
                libc::setrlimit(
                    resource,
                    &libc::rlimit {
                        rlim_cur: limit,
                        rlim_max: limit,
                    },
                )
            };
        }
        Ok(())
    };
    // SAFETY: the closure neither allocates nor takes a lock.
    let output = unsafe { command.pre_exec(set_limits) }.output()?;
    let page = serde_json::from_slice::<Extraction>(&output.stdout)?
        .pages
        .pop()
        .ok_or_else(|| anyhow::anyhow!("no page"))?;
    Ok(Document {
        text: FullText {
            body: page.text,
            ..FullText::missing(page.status, page.detail)
        },
        ..Document::default()
    })
}
