"""A few pages on unlike subjects, for the tests that use the real neural models."""

import json
from importlib.util import find_spec

from support.parts import missing
from support.relabelling import Admin

FILLER = "The committee met on Tuesday and approved the minutes of the last meeting. " * 14
PAGES = {
    "clinic.example/doctors": ("Our physicians", "Physicians see patients at the clinic daily."),
    "clinic.example/parking": ("Parking", "Leave your automobile in the garage behind the gate."),
    "clinic.example/referral": ("转诊指南", "患者需要转到其他医院治疗时，请先办理转诊手续。"),
    "clinic.example/canteen": ("食堂菜单", "本周供应米饭、面条、饺子和新鲜蔬菜。"),
    "town.example/garage": ("Garage", "We repair any automobile, and sell used vehicles."),
    "town.example/car": ("Car wash", "Have your car washed and waxed while you wait."),
    "town.example/minutes": ("Minutes", f"{FILLER}\nA puppy was found in the park, and adopted."),
    "town.example/taxes": ("Taxes", "Property tax is due in March. Pay it at the town hall."),
}
QUESTION = "when does the museum close?"
HITS = [
    {"url": f"https://museum.example/{name}", "title": title, "text": text, "genre": "news"}
    for name, title, text in (
        ("friends", "Close friends of the museum", "Our close friends gave us a vase."),
        ("vote", "A close vote", "The vote was close, said the mayor, who owns a museum cat."),
        ("shop", "Museum shop", "The museum shop sells postcards and books."),
        ("visit", "Visit", f"{FILLER}\nThe museum opens at 9 am and closes at 6 pm every day."),
    )
]


def need_extra():
    if not find_spec("onnxruntime"):
        missing("the extra [semantic] is not installed")


def index_pages(location, *options, pages=PAGES):
    records = [
        {"url": f"https://{path}", "title": title, "text": text, "published": f"2024-01-{day:02}"}
        for day, (path, (title, text)) in enumerate(pages.items(), 1)
    ]
    lines = "\n".join(map(json.dumps, records))
    return Admin(location).run("index", "-", "--workers=1", *options, stdin=lines)


def names(hits):
    return [hit["url"].rpartition("/")[2] for hit in hits]


def found(index, query, **options):
    return names(index.search(query, view="flat", **options)["hits"])
