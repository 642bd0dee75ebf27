"""Writers of small crawl files."""

import base64
import gzip
import io
import json
import quopri
import tarfile
import zipfile

DATE = "2024-05-01T08:30:00Z"


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def html_page(title, text=None):
    return f"<html><head><title>{title}</title></head><body><p>{text or title}</p></body></html>"


def http_response(body, status=200, content_type="text/html", headers=None):
    fields = {"Content-Type": content_type, **(headers or {})}
    lines = "".join(f"{name}: {value}\r\n" for name, value in fields.items() if value)
    return f"HTTP/1.1 {status} Status\r\n{lines}\r\n".encode() + as_bytes(body)


def warc_record(url, block, kind="response", date=DATE, headers=None):
    block = as_bytes(block)
    fields = {
        "WARC-Type": kind,
        "WARC-Target-URI": url,
        "WARC-Date": date,
        "Content-Type": "application/http; msgtype=response",
        "Content-Length": str(len(block)),
        **(headers or {}),
    }
    lines = "".join(f"{name}: {value}\r\n" for name, value in fields.items() if value)
    return f"WARC/1.0\r\n{lines}\r\n".encode() + block + b"\r\n\r\n"


def response(url, body, date=DATE, **http):
    """A WARC record of a fetched page. `http` is status, content_type and headers."""
    return warc_record(url, http_response(body, **http), date=date)


def revisit(url, date=DATE):
    return warc_record(url, http_response(""), "revisit", date)


def write_warc(path, records):
    """A WARC of `records`, with a gzip member for each if the name ends in .gz."""
    pack = gzip.compress if path.suffix == ".gz" else bytes
    path.write_bytes(b"".join(map(pack, records)))
    return path


def write_jsonl(path, records):
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    path.write_text("".join(lines), encoding="utf-8")
    return path


def arc_file(captures, date="20010203040506", gap=b"\n"):
    """An ARC of (url, body) pairs."""
    legend = b"1 0 test\nURL IP-address Archive-date Content-type Archive-length\n"
    records = [f"filedesc://t.arc 0.0.0.0 {date} text/plain {len(legend)}\n".encode() + legend]
    for url, body in captures:
        block = http_response(body)
        records.append(f"{url} 192.0.2.1 {date} text/html {len(block)}\n".encode() + block)
    return gap.join(records) + gap


def har_entry(url, text, status=200, content_type="text/html", **content):
    return {
        "startedDateTime": DATE,
        "request": {"method": "GET", "url": url},
        "response": {
            "status": status,
            "content": {"mimeType": content_type, "text": text, **content},
        },
    }


def har_file(entries, indent=2):
    return json.dumps({"log": {"version": "1.2", "entries": entries}}, indent=indent).encode()


def mhtml_file(parts):
    """An MHTML of (url, content type, body) triples."""
    message = b'MIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\tboundary="=_b"\r\n\r\n'
    for url, content_type, body in parts:
        is_text = content_type.startswith("text/")
        coding = "quoted-printable" if is_text else "base64"
        head = f"Content-Type: {content_type}\r\nContent-Transfer-Encoding: {coding}\r\n"
        head += f"Content-Location: {url}\r\n" if url else ""
        encode = quopri.encodestring if is_text else base64.encodebytes
        message += f"--=_b\r\n{head}\r\n".encode() + encode(as_bytes(body)) + b"\r\n"
    return message + b"--=_b--\r\n"


class _Pipe(io.BytesIO):
    def seek(self, *_):
        raise OSError("not seekable")


def zip_file(members, compression=zipfile.ZIP_DEFLATED, piped=False):
    """A zip of a mapping from name to content. If `piped`, sizes stand after the data."""
    packed = _Pipe() if piped else io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return packed.getvalue()


def tar_file(members, **options):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", **options) as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(as_bytes(content))
            archive.addfile(member, io.BytesIO(as_bytes(content)))
    return packed.getvalue()


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder
