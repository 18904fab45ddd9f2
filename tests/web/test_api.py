import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.testclient import TestClient

import dudo
from dudo._advice import resolve
from dudo._agents.names import NAMES
from dudo._web import game, guards, jobs, trainer
from dudo._web.app import create_app
from dudo.games._internal import OPTIONS, RULES


@pytest.fixture
def client():
    with TestClient(create_app(RULES["perudo"], 6), "http://localhost") as client:
        yield client


def post(client, path, steps=(), **fields):
    """The answer, which is the last line of a job's."""
    response = client.post(f"/api/{path}", params=fields, content="\n".join(steps))
    return json.loads(response.text.splitlines()[-1])


def test_explore_gives_the_librarys_advice(client):
    view = client.get("/api/explore?round=2v2&bids=1x6&hand1=4+1").json()
    advice = dudo.advise(dudo.load("2v2"), "14", "1x6")
    assert [(row["action"], row["win"]) for row in view["actions"]] == [
        (option.action, option.win) for option in advice.actions
    ]


def test_the_solvers_dice_are_in_no_answer_until_the_challenge(client, monkeypatch):
    def seen_when_the_solver_rolls(face):
        faces = iter([2, 3, face, face] * 9)
        monkeypatch.setattr("random.Random.randint", lambda *_: next(faces))
        setup = {"dice": "2v2", "seed": 1}
        seen = [post(client, path, **setup) for path in ("match", "match/advice")]
        for path in "match", "match/grades", "match/review":
            seen.append(post(client, path, ["2x6"], **setup))
        assert post(client, "match", ["2x6", "dudo"], **setup)["players"][1]["hand"] == [face] * 2
        return seen

    assert seen_when_the_solver_rolls(1) == seen_when_the_solver_rolls(5)


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("explore?round=9v9", None, "1 to 5 dice"),
        ("explore?round=2v2&bids=2x2+1x3", None, "cannot follow"),
        ("explore?round=2v2&hand0=1", None, "has 2 dice"),
        ("explore?round=2v2&seat=0&hand1=1", None, "has 2 dice"),
        ("odds?dice=many", None, "whole number"),
        ("odds?dice=31", None, "1 to 30"),
        ("odds", None, "dice is missing"),
        ("odds?dice=20&hand=441366", None, "at most 5"),
        ("game?rules=poker", None, "no rules are called"),
        ("game?sides=99", None, "2 to 9 sides"),
        ("trainer/question?round=1v1&seed=1&kind=hard", None, "no kind is"),
        ("trainer/answer?round=1v1&hand=4&action=dudo", None, "needs a bid"),
        ("match?dice=2v2&seed=1&opponent=Ann", b"", "no player is called"),
        ("match?dice=5v0v0", b"", "at least one other player"),
        ("match?dice=5v5v9", b"", "up to 5 dice"),
        ("match?dice=1v1v1v1v1v1v1", b"", "2 to 6"),
        ("match?dice=2v2&opener=2", b"", "0 to 1"),
        ("match?dice=2v2&seed=1e999", b"", "whole number"),
        ("match?dice=2v2&seed=1", b"\xff", "cannot read a bid"),
        ("match?dice=2v2&seed=1", b"next", "not over"),
        ("match?dice=2v2", b"end calza 0 1 0", "cannot end with"),
        ("match?dice=2v2", b"hand\n" * 10_001, "at most 10,000 steps"),
        ("match/advice?dice=2v2", b"hand 44\n1x2", "not your turn"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_bad_requests_get_a_400_with_the_cause(client, path, body, cause):
    response = client.request("GET" if body is None else "POST", f"/api/{path}", content=body)
    assert response.status_code == 400
    assert cause in response.json()["error"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.test"},
        {"Host": "localhost.other.test"},
        {"Host": "other.test@localhost"},
        {"Origin": "http://other.test"},
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers):
    assert client.get("/", headers=headers).status_code == 400
    allowed = client.get("/", headers={"Host": "[::1]:8000"})
    assert (allowed.status_code, allowed.headers["X-Content-Type-Options"]) == (200, "nosniff")


def test_request_sizes_are_bounded(client):
    assert client.post("/api/match", content=b" " * 1_000_001).status_code == 413
    assert client.get("/api/explore?bids=" + "x" * 5000).status_code == 414


@pytest.mark.parametrize(
    ("method", "path", "allowed"),
    [
        ("GET", "/api/match", "POST"),
        ("POST", "/api/game", "GET"),
        ("PUT", "/static/main.js", "GET"),
    ],
)
def test_a_wrong_method_is_told_the_right_one(client, method, path, allowed):
    response = client.request(method, path)
    assert (response.status_code, allowed in response.headers["Allow"]) == (405, True)


def test_a_client_that_hangs_up_in_mid_request_is_no_fault_of_the_server(client):
    scope = {"type": "http", "method": "POST", "path": "/api/match", "query_string": b""}
    given = [
        {"type": "http.request", "body": b"1x", "more_body": True},
        {"type": "http.disconnect"},
    ]
    sent = []

    async def receive():
        return given.pop(0)

    async def send(message):
        sent.append(message)

    client.portal.call(client.app, scope | {"headers": [(b"host", b"localhost")]}, receive, send)
    assert sent[0]["status"] == 400


def test_resolves_are_bounded_and_do_not_stall_other_pages(client, monkeypatch):
    started, release, solve = threading.Semaphore(0), threading.Event(), resolve._solve  # noqa: SLF001

    def held_up(*arguments):
        started.release()
        release.wait(60)
        return solve(*arguments)

    monkeypatch.setattr(resolve, "_solve", held_up)
    odd = [f"/api/explore?round=1v1&bids=1x2+1x3+1x4+2x{face}+2x6" for face in (3, 4, 5)]
    with ThreadPoolExecutor() as pool:
        waiting = [pool.submit(client.get, path) for path in odd[: guards.MOST_RESOLVES]]
        try:
            assert all(started.acquire(timeout=60) for _ in waiting)
            assert client.get(odd[-1]).status_code == 503
            assert client.post("/api/match/advice?dice=1v1v1", content="hand 4").status_code == 503
            assert client.post("/api/match?dice=1v1v1", content="hand 4").status_code == 200
            assert client.get("/api/odds?dice=10").status_code == 200
            assert client.get("/api/explore?round=2v2").status_code == 200
        finally:
            release.set()
        assert [each.result().json()["source"] for each in waiting] == ["resolved"] * 2
    assert client.get(odd[-1]).status_code == 200


@pytest.mark.parametrize("kind", trainer.KINDS)
def test_the_trainer_deals_each_kind_of_position(client, kind):
    view = client.get(f"/api/trainer/question?round=2v2&seed=1&kind={kind}").json()
    if kind == "opening":
        assert view["moves"] == []
        return
    last, hand = view["moves"][-1], view["players"][0]["hand"]
    assert (last["own"], last["face"] == 1) == (False, kind == "wild")
    odds = {"likely": (0.75, 1), "close": (0.4, 0.75), "unlikely": (0, 0.4)}.get(kind, (0, 1))
    assert odds[0] <= dudo.odds.of_bid(last["action"], 4, hand).at_least <= odds[1]


@pytest.mark.parametrize(("round", "seeds"), [("1v1", range(18)), ("3v3", [7, 16])])
def test_the_trainer_deals_real_decisions_and_grades_by_the_table_that_it_shows(
    client, round, seeds
):
    for seed in seeds:
        view = client.get(f"/api/trainer/question?round={round}&seed={seed}").json()
        answers = [
            client.get("/api/trainer/answer", params=view["position"] | move).json()
            for move in (view["legal"][:7] if view["moves"] else view["legal"][-7:])
        ]
        rows = {row["action"]: row for row in answers[0]["advice"]["actions"]}
        assert max(row["win"] for row in rows.values()) >= 0.15
        grades = [answer["grade"] for answer in answers]
        mistakes = [grade for grade in grades if grade["verdict"] not in ("best", "fine")]
        assert mistakes
        main = max(rows.values(), key=lambda row: row["probability"])
        for grade in mistakes:
            for words in main["action"], main["wins"], rows[grade["action"]]["wins"]:
                assert words in grade["reason"]


def test_the_review_of_a_long_match_has_the_figures_of_its_hints(client, monkeypatch):
    monkeypatch.setattr("dudo._play.match_review.FEW_POSITIONS", 0)
    setup, steps = {"dice": "2v1v1"}, ["hand 25", "1x2", "1x3", "1x4"]
    row = post(client, "match/advice", steps, **setup)["actions"][0]
    grade = post(client, "match/review", [*steps, row["action"]], **setup)["grades"][-1]
    assert grade["figure"] == f"{row['action']} wins the match {row['wins']} of the time."


def test_nothing_is_solved_until_it_is_asked_for(client, home):
    setup = {"dice": "1v2", "rules": "no-wilds", "seed": 4}
    assert post(client, "match", ["1x2"], **setup)["reply_due"]
    offered = post(client, "match/reply", ["1x2"], **setup)
    for path in "explore?", "chart/full?", "trainer/question?seed=1&":
        assert (
            "has yet to be worked out" in client.get(f"/api/{path}rules=no-wilds").json()["error"]
        )
    assert not list(home.glob("*.dudo*"))
    assert post(client, offered["work"]["path"], **offered["work"]["fields"]) == {}
    assert len(post(client, "match/reply", ["1x2"], **setup)["steps"]) == 2


def test_a_job_reports_its_progress_and_ends_when_nobody_waits(client):
    ended = threading.Event()

    def endless(report):
        try:
            while True:
                report("Half way", 0.5)
                ended.wait(0.01)
        finally:
            ended.set()

    async def listen_and_leave():
        lines = jobs.streamed(endless).body_iterator
        while json.loads(await anext(lines)) != {"progress": "Half way", "share": 0.5}:
            pass
        await lines.aclose()

    client.portal.call(listen_and_leave)
    assert ended.wait(60)


def test_every_choice_has_the_pages_own_words():
    assert (list(game.RULE_SETS), list(game.LABELS)) == (list(RULES), list(OPTIONS))
    assert tuple(game.OPPONENTS) == NAMES


@pytest.mark.parametrize("name", RULES)
def test_every_box_that_can_be_ticked_changes_the_game(client, name):
    def view(words):
        return client.get("/api/game", params={"rules": "+".join(words)}).json()

    for first in view([name])["options"]:
        before = view([name, first["name"]])
        assert before["rules"] != name
        for box in before["options"]:
            if box["name"] != first["name"] and "barred" not in box:
                assert view([*before["chosen"], box["name"]])["rules"] != before["rules"]
