import http.client
import socket
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from finecomb.cli import run
from finecomb.deal import Change
from finecomb.export.names import safe_parts
from finecomb.web.uploads import Uploads
from tests.web.serving import CONTROL, HOSTILE, HOSTILE_NAME, serving, small_deal, store


def ask(deal, name, change, version=0, by="Ada"):
    row = deal.row(name)
    body = {"change": change, "by": by, "version": version, "hash": row.source.hash}
    return {"url": f"documents/{row.id}/decisions", "json": body}


ABSENT = {"action": "absent", "field": "change-of-control"}


def test_the_server_listens_on_loopback_only(server):
    assert server._socket.getsockname()[0] == urlsplit(server.address).hostname == "127.0.0.1"


@pytest.mark.parametrize("token", [None, "", "wrong", "é"])
def test_nothing_is_served_without_the_token(client, deal, token):
    client.cookies.clear()
    params = {} if token is None else {"token": token}
    for path in ("", "chart", "documents/1/original", "../../static/icon.svg", "../../../"):
        response = client.get(path, params=params)
        assert response.status_code == 401
        assert "small" not in response.text and "set-cookie" not in response.headers
    assert client.post(**ask(deal, "a/supply.txt", ABSENT), params=params).status_code == 401
    assert not any(map(deal.decisions, deal.names()))


def test_a_token_dies_with_its_server(deal):
    with serving(deal.folder) as first:
        token = urlsplit(first.address).query
    with serving(deal.folder) as second:
        assert httpx.get(f"{second.address.partition('?')[0]}?{token}", trust_env=False).status_code == 401


def test_the_cookie_is_hidden_from_scripts_and_from_other_servers_on_this_machine(client):
    (cookie,) = client.cookies.jar
    assert cookie.has_nonstandard_attr("HttpOnly")
    assert len(cookie.path) > 16


@pytest.mark.parametrize("host", ["attacker.example", "127.0.0.1.attacker.example:{}", "127.0.0.1:1", ""])
def test_another_host_is_refused_even_with_the_token(client, server, host):
    headers = {"Host": host.format(client.base_url.port)}
    assert client.get(server.address, headers=headers).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://attacker.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_origin_is_refused(client, deal, headers):
    assert client.get("chart", headers=headers).status_code == 403
    assert client.post(**ask(deal, "a/supply.txt", ABSENT), headers=headers).status_code == 403
    assert not any(map(deal.decisions, deal.names()))


def test_every_response_has_the_strict_policy_and_is_not_cached(client):
    responses = [client.get(path) for path in ("", "documents/1/text", "documents/2/pages/1/image", "none")]
    responses.append(client.get("", headers={"Host": "attacker.example"}))
    for response in responses:
        policy = response.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and "*" not in policy
        assert response.headers["cache-control"] == "no-store"
        assert response.headers["x-content-type-options"] == "nosniff"


def test_an_original_is_always_a_download(client, deal):
    response = client.get(f"documents/{deal.row(HOSTILE_NAME).id}/original")
    assert response.headers["content-type"] == "application/octet-stream"
    assert response.headers["content-disposition"].startswith("attachment;")
    assert not set('<>"') & set(response.headers["content-disposition"])
    assert response.content == deal.original(HOSTILE_NAME)


def test_no_path_reaches_a_file_outside_the_deal(client, deal, tmp_path):
    small_deal(tmp_path / "other.deal")
    (cookie,) = client.cookies.jar
    paths = [
        "/static/../app.py",
        "/static/%2e%2e/app.py",
        "/static/..%2fapp.py",
        f"/static/{tmp_path}/other.deal/deal.sqlite",
        "/deals/other.deal/chart",
        "/deals/../other.deal/chart",
        "/deals/..%2fother.deal/chart",
        "/deals/./chart",
        "/deals/small.deal/deal.sqlite",
        "/deals/small.deal/exports/..%2f..%2fother.deal%2fdeal.sqlite",
        "/deals/small.deal/exports/sqlite",
        "/deals/small.deal/documents/99999999999999999999999/original",
    ]
    # An HTTP library would tidy the dots away before they were sent.
    connection = http.client.HTTPConnection("127.0.0.1", client.base_url.port)
    for path in paths:
        connection.request("GET", cookie.path + path, headers={"Cookie": f"{cookie.name}={cookie.value}"})
        with connection.getresponse() as response:
            assert (path, response.status) == (path, 404)
            response.read()
    connection.close()
    assert client.post("../../deals", json={"name": "new"}).status_code == 400


def test_a_new_deal_stays_in_the_served_folder(tmp_path):
    (served := tmp_path / "served").mkdir()
    with serving(served, single=False) as server:
        for name in ("../out", str(tmp_path / "absolute"), "..\\up", "NUL"):
            assert (served / server.shelf.create(name)).parent == served
    assert list(tmp_path.iterdir()) == [served]


def test_an_uploads_name_never_leaves_its_batch(client, deal, tmp_path):
    batch = client.post("uploads").json()["batch"]
    before = set(tmp_path.rglob("*"))
    names = ["../../../../out.txt", str(tmp_path / "out.txt"), "..\\..\\deal.sqlite", "C:\\out", "a\0b", ".."]
    for name in [*names, "é" * 400 + ".pdf", "same.txt", "same.txt"]:
        assert client.put(f"uploads/{batch}", params={"name": name}, content=b"words").is_success
    added = [
        path for path in set(tmp_path.rglob("*")) - before if path.is_file() and "sqlite-" not in path.name
    ]
    assert len(added) == len(names) + 3
    assert all(path.parent.is_relative_to(deal.folder / "uploads" / batch) for path in added)
    assert client.put("uploads/%2e%2e", params={"name": "deal.sqlite"}, content=b"").status_code == 400


@given(st.text(st.sampled_from("./\\: \0aé😀\ud800") | st.characters(), max_size=300))
def test_any_name_becomes_plain_parts_of_a_relative_path(name):
    for part in safe_parts(name):
        assert part.strip(". ") and Path(part).name == part
        assert not set("\\:\0") & set(part) and len(part.encode()) < 240


def test_an_upload_that_is_cut_short_is_never_reviewed(client, deal):
    batch = client.post("uploads").json()["batch"]
    client.put(f"uploads/{batch}", params={"name": "a"}, content=b"a file")
    assert client.put(f"uploads/{batch}", params={"name": "a/b"}, content=b"in a file").status_code == 400
    assert client.post("review", json={"batch": batch}).status_code == 400
    assert Uploads(deal.folder).waiting() == []


def test_markup_in_documents_names_and_notes_is_escaped(client, deal):
    deal.decide(HOSTILE_NAME, Change("note", text=HOSTILE), by=HOSTILE)
    deal.decide(HOSTILE_NAME, Change("consent", status="needed", owner=HOSTILE), by=HOSTILE)
    deal.configure(targets=(HOSTILE,), target_confirmed=True)
    document = f"documents/{deal.row(HOSTILE_NAME).id}"
    paths = ["", "chart", "topics", "consents", "settings", document, f"search?q={HOSTILE}"]
    for path in [*paths, f"chart?name={HOSTILE}&where=kind={HOSTILE}", f"topics?field={HOSTILE}"]:
        text = client.get(path, headers={"Accept": "text/html"}).text
        assert "&lt;img src=x" in text, path
        assert "<img src=x" not in text and "<script>" not in text, path


def test_the_second_of_two_edits_to_a_cell_is_a_conflict(client, deal):
    start = deal.document("a/supply.txt").text.index(CONTROL)
    accept = {"action": "accept", "field": "change-of-control", "spans": [[start, start + len(CONTROL)]]}
    assert client.post(**ask(deal, "a/supply.txt", accept)).is_success
    second = client.post(**ask(deal, "a/supply.txt", ABSENT, by="Ben"))
    assert second.status_code == 409 and "Ada" in second.json()["error"]
    assert [decision.by for decision in deal.decisions("a/supply.txt")] == ["Ada"]


def test_a_decision_on_a_file_that_was_replaced_is_a_conflict(client, deal):
    asked = ask(deal, "c/lease.txt", ABSENT)
    store(deal, "c/lease.txt", CONTROL.encode())
    assert client.post(**asked).status_code == 409


@pytest.mark.parametrize(
    ("content", "status"),
    [(b"", 400), (b"\xff", 400), (b'{"change": 1}', 400), (b" " * 2_000_001, 413)],
    ids=["empty", "not text", "wrong type", "too long"],
)
def test_a_malformed_request_is_refused_with_its_cause(client, content, status):
    response = client.post("documents/1/decisions", content=content)
    assert response.status_code == status and response.json()["error"]


def test_serve_refuses_a_folder_that_is_no_deal_and_a_port_in_use(deal, tmp_path, capsys):
    assert run(["serve", str(tmp_path / "missing")]) == 2
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert run(["serve", str(deal.folder), "--port", str(taken.getsockname()[1])]) == 1
    assert "is in use" in capsys.readouterr().err
