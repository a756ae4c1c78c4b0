//! The ways in which real endpoints differ.

use super::{asking, body, grades, record_text, says};
use crate::support::server::{Response, Server, page, reply};
use crate::support::{column, unlabelled};
use serde_json::{Value, json};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

fn choice(choice: Value) -> Response {
    page(json!({"choices": [choice]}).to_string())
}

fn cut_off(content: &str) -> Response {
    choice(json!({"message": {"content": content}, "finish_reason": "length"}))
}

#[test]
fn a_model_that_thinks_gets_room_after_one_wasted_request() {
    let server = Server::start(|request| match body(request)["max_tokens"].as_u64() {
        Some(2_000..5_000) => says("<think>2 or 3?</think>\n8\nA passage"),
        _ => cut_off(""),
    });
    let sandbox = asking(&server, &unlabelled(4));
    sandbox.ok("vote PROJECT");
    assert_eq!(grades(&sandbox), ["8"; 4]);
    assert_eq!(server.requests("/").len(), 5);
}

#[test]
fn a_reply_that_was_cut_off_is_asked_for_again_in_the_next_run() {
    let is_mended = Arc::new(AtomicBool::new(false));
    let seen_by_server = is_mended.clone();
    let server = Server::start(move |_| {
        if seen_by_server.load(Ordering::Relaxed) {
            says("8\nA passage")
        } else {
            cut_off("3\nA pass")
        }
    });
    let sandbox = asking(&server, &unlabelled(9));
    sandbox
        .run("vote PROJECT")
        .exits(3)
        .says("stopped before it had answered");
    assert_eq!(server.requests("/").len(), 6);
    is_mended.store(true, Ordering::Relaxed);
    sandbox.ok("vote PROJECT");
    assert_eq!(grades(&sandbox), ["8"; 9]);
}

#[test]
fn filtered_records_hold_up_no_others_even_under_a_budget() {
    let server = Server::start(|request| match record_text(request).as_bytes()[17] {
        b'0'..=b'2' => reply(400, r#"{"error": {"code": "content_filter"}}"#),
        b'3'..=b'5' => reply(403, "Your input was flagged"),
        b'6' => choice(json!({"message": {}, "finish_reason": "content_filter"})),
        _ => says("8"),
    });
    let sandbox = asking(&server, &unlabelled(9));
    sandbox.all_ok(&["vote PROJECT --limit 6", "vote PROJECT --limit 3"]);
    assert_eq!(grades(&sandbox), ["", "", "", "", "", "", "", "8", "8"]);
    sandbox.ok("vote PROJECT").says("filter refused 7 records");
}

#[test]
fn refused_options_are_dropped_but_never_the_cap() {
    let server = Server::start(|request| {
        let body = body(request);
        if body.get("temperature").is_some() {
            reply(400, "`temperature` is deprecated for this model.")
        } else if body.get("max_completion_tokens").is_none() {
            reply(400, "Unsupported parameter: 'max_tokens'")
        } else if body.get("logprobs").is_some() {
            reply(422, "Extra inputs are not permitted")
        } else {
            let parts =
                json!([{"type": "thinking", "thinking": []}, {"type": "text", "text": "7"}]);
            choice(json!({"message": {"content": parts}}))
        }
    });
    let sandbox = asking(&server, &unlabelled(3));
    sandbox.ok("vote PROJECT");
    assert_eq!(grades(&sandbox), ["7"; 3]);
    assert_eq!(server.requests("/").len(), 6);
}

#[test]
fn spent_credit_is_not_retried() {
    let server = Server::start(|_| reply(429, r#"{"error": {"code": "insufficient_quota"}}"#));
    asking(&server, &unlabelled(3))
        .run("vote PROJECT")
        .exits(3)
        .says("no credit");
    assert_eq!(server.requests("/").len(), 1);
}

#[test]
fn an_answer_to_a_prompt_that_the_server_shortened_is_not_used() {
    let server = Server::start(|request| {
        let tokens = request.body.len() / 4;
        let grade = if tokens > 2_048 { "0" } else { "8" };
        let usage = json!({"prompt_tokens": tokens.min(2_048)});
        page(json!({"choices": [{"message": {"content": grade}}], "usage": usage}).to_string())
    });
    let sandbox = asking(
        &server,
        &format!("title,abstract\nlong,{}\n", "word ".repeat(2_400)),
    );
    sandbox.ok("vote PROJECT");
    assert_eq!(grades(&sandbox), ["8"]);
}

#[test]
fn log_probabilities_give_the_expected_grade() {
    let server = Server::start(|_| {
        let token = |text: &str, share: f64| json!({"token": text, "logprob": share.ln()});
        let thought = json!({"token": "8", "top_logprobs": [token("1", 1.0)]});
        let grade = json!({"token": "8", "top_logprobs": [token("8", 0.6), token("5", 0.2), token("The", 0.2)]});
        let tokens =
            json!([thought, {"token": "?"}, grade, {"token": "\n"}, thought, {"token": " died"}]);
        choice(json!({"message": {"content": "8\n8 died"}, "logprobs": {"content": tokens}}))
    });
    let sandbox = asking(&server, &unlabelled(1));
    sandbox.ok("vote PROJECT");
    assert_eq!(grades(&sandbox), ["7.25"]);
}

#[test]
fn a_stored_yes_or_no_still_counts_and_a_stored_unclear_is_asked_again() {
    let server = Server::start(|_| says("8"));
    let sandbox = asking(&server, &unlabelled(3));
    sandbox.ok("vote PROJECT");
    let as_stored_before = "
        UPDATE voters SET instructions = substr(instructions, 1, instr(instructions, 'On the first line') - 1)
            || 'On the first line answer YES if the record is relevant or you cannot tell, and NO otherwise. '
            || 'On the second line copy, word for word, the passage that your answer rests on.';
        UPDATE votes SET grade = NULL;
        UPDATE votes SET answer = 'unclear' WHERE text_digest = (SELECT min(text_digest) FROM votes);";
    sandbox.database().execute_batch(as_stored_before).unwrap();
    sandbox.ok("vote PROJECT").says("1 request,");
    let rows = sandbox.exported("");
    assert_eq!(column(&rows, "llm_vote_model_labelled"), ["yes"; 3]);
    for row in &rows {
        let is_ungraded = row["llm_grade_model_labelled"].is_empty();
        assert_eq!(row["llm_prompt"].contains("answer YES"), is_ungraded);
    }
    sandbox.ok("report PROJECT report.html");
    assert!(sandbox.read("report.html").contains("For 2 of the votes"));
}
