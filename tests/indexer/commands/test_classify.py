import json

from support.cli import run, run_lines


def test_classify_prints_a_document_a_line_and_keeps_extra_fields():
    record = {"url": "http://a.example.org/1", "title": "T", "text": "Words.", "n": 7, "lang": "?"}
    [document] = run_lines("classify", "-", stdin=json.dumps(record))
    assert (document["host"], document["site"]) == ("a.example.org", "example.org")
    assert document["genre_source"] == document["topic_source"] == "model"
    assert 0 < document["genre_confidence"] <= 1
    assert (document["n"], document["extra"]) == (7, {"lang": "?"})


def test_crawled_text_cannot_drive_the_terminal():
    record = {"url": "urn:x:1", "title": "red \x1b[31m alert", "text": "Words."}
    printed = run("classify", "-", "--workers", 1, stdin=json.dumps(record)).stdout
    assert "alert" in printed
    assert "\x1b" not in printed
