//! A small HTTP server on loopback that can also misbehave.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Instant;

#[derive(Clone, Debug)]
pub struct Request {
    /// This server's own address.
    pub base: String,
    pub path: String,
    query: String,
    /// In lower case.
    pub headers: String,
    pub body: String,
    pub at: Instant,
}

fn decoded(encoded: &str, wanted: &str) -> String {
    url::form_urlencoded::parse(encoded.as_bytes())
        .find(|(name, _)| name == wanted)
        .map(|(_, value)| value.into_owned())
        .unwrap_or_default()
}

impl Request {
    pub fn parameter(&self, name: &str) -> String {
        decoded(&self.query, name)
    }

    pub fn form(&self, name: &str) -> String {
        decoded(&self.body, name)
    }
}

pub enum Response {
    Whole {
        code: u16,
        headers: Vec<String>,
        body: Vec<u8>,
    },
    /// Takes over the connection.
    Raw(fn(&mut TcpStream) -> io::Result<()>),
}

pub fn reply(code: u16, body: impl Into<Vec<u8>>) -> Response {
    Response::Whole {
        code,
        headers: Vec::new(),
        body: body.into(),
    }
}

pub fn page(body: impl Into<Vec<u8>>) -> Response {
    reply(200, body)
}

pub fn status(code: u16) -> Response {
    reply(code, "")
}

/// Never answers, until the client gives up.
pub fn hang() -> Response {
    Response::Raw(|stream| {
        io::copy(stream, &mut io::sink())?;
        Ok(())
    })
}

pub fn redirect(code: u16, to: &str) -> Response {
    status(code).with(&format!("Location: {to}"))
}

impl Response {
    pub fn with(mut self, header: &str) -> Self {
        if let Self::Whole { headers, .. } = &mut self {
            headers.push(format!("{header}\r\n"));
        }
        self
    }

    fn send(self, stream: &mut TcpStream) -> io::Result<()> {
        match self {
            Self::Raw(write) => write(stream),
            Self::Whole {
                code,
                headers,
                body,
            } => {
                let head = format!(
                    "HTTP/1.1 {code} X\r\nConnection: close\r\nContent-Length: {}\r\n{}\r\n",
                    body.len(),
                    headers.concat()
                );
                stream.write_all(&[head.into_bytes(), body].concat())
            }
        }
    }
}

#[derive(Clone)]
pub struct Server {
    pub address: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub fn start(answer: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            address: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let answer = Arc::new(answer);
        let accepting = server.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let answer = answer.clone();
                let server = accepting.clone();
                // A failure here means that the client has gone, which some tests intend.
                std::thread::spawn(move || {
                    let request = read_request(&stream, &server.address)?;
                    server.requests.lock().unwrap().push(request.clone());
                    answer(&request).send(&mut stream)
                });
            }
        });
        server
    }

    /// The requests so far whose path starts so.
    pub fn requests(&self, path: &str) -> Vec<Request> {
        self.requests
            .lock()
            .unwrap()
            .iter()
            .filter(|request| request.path.starts_with(path))
            .cloned()
            .collect()
    }
}

fn read_request(stream: &TcpStream, base: &str) -> io::Result<Request> {
    let mut reader = BufReader::new(stream);
    let mut head = String::new();
    // The head ends with an empty line.
    while reader.read_line(&mut head)? > "\r\n".len() {}
    let target = head.split(' ').nth(1).ok_or(io::ErrorKind::UnexpectedEof)?;
    let headers = head.to_lowercase();
    let length = headers
        .lines()
        .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = String::new();
    reader.take(length.unwrap_or(0)).read_to_string(&mut body)?;
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    Ok(Request {
        base: base.into(),
        path: path.into(),
        query: query.into(),
        headers,
        body,
        at: Instant::now(),
    })
}
