"""The frames of the HTML reports' player. All geometry is worked out here; the script only shows it."""

import json
from typing import Any

import numpy as np
from markupsafe import Markup

from linlab.core.samples import Floats, Samples
from linlab.numerics.arrays import evenly_spaced
from linlab.numerics.geometry import Box, bounding_box, clip, corners, widened
from linlab.reporting.markdown import number, vector
from linlab.store.datasets import StoredData
from linlab.store.runs import StoredRun
from linlab.support.wording import say

MOST_FRAMES, MOST_POINTS = 200, 400
WIDTH, HEIGHT = 480, 400
NORMAL = 56  # pixels

WORDS = {
    "play": say("Play", "播放"),
    "pause": say("Pause", "暂停"),
    "slider": say("Update", "修正次数"),
    "wrong": say("wrong", "错分"),
    "start": say("{}: the start", "{}：初始值"),
    "step": say(
        "{name}: update {k} of {last}, in pass {epoch}",
        "{name}：第 {k} 次修正（共 {last} 次），第 {epoch} 轮",
    ),
    "corrected": say("Corrected samples: {}", "本次修正的样本：{}"),
    "state": say("Wrong samples: {errors}; J = {criterion}", "错分样本数：{errors}；J = {criterion}"),
    "thinned": say("Evenly spaced updates are shown.", "修正次数较多，此处等间隔抽取。"),
    "sampled": say("Evenly spaced samples are shown.", "样本较多，此处等间隔抽取。"),
}


def player(data: StoredData, run: StoredRun, lang: str) -> Markup:
    """For the `steps` of a figure. Empty unless the run's history is that of a line in the plane."""
    samples, words = data.samples, {key: text[lang] for key, text in WORDS.items()}
    if samples.dimension != 2 or not run.moves_a_line or len(run.path) < 2:
        return Markup()
    shown = samples.subset(evenly_spaced(len(samples), MOST_POINTS))
    box = widened(bounding_box(samples.X), WIDTH / HEIGHT)
    rows = evenly_spaced(len(run.path), MOST_FRAMES).tolist()
    cut = {"thinned": len(rows) <= run.metrics["updates"], "sampled": len(shown) < len(samples)}
    show = {
        "size": [WIDTH, HEIGHT],
        "words": {key: words[key] for key in ("play", "pause", "slider", "wrong")},
        "note": " ".join(words[key] for key in cut if cut[key]),
        "classes": [f"ω{'₁₂'[c]}: {label}" for c, label in enumerate(samples.classes)],
        "features": samples.features,
        "points": _pixels(shown.X, box),
        "labels": shown.y.tolist(),
        "frames": [
            {**_picture(run.path[row], shown, box), "text": _account(run, row, words)} for row in rows
        ],
    }
    payload = json.dumps(show, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return Markup(f'\n```{{=html}}\n<script type="application/json" class="steps">{payload}</script>\n```\n')


def _picture(a: Floats, samples: Samples, box: Box) -> dict[str, Any]:
    positive, line = clip(corners(box), a)
    normal = line
    if len(line):
        foot = line.mean(axis=0)
        normal = np.array([foot, foot + a[1:] / np.hypot(*a[1:]) * NORMAL * (box[1] - box[0]) / WIDTH])
    return {
        "positive": _pixels(positive, box) if a.any() else [],
        "line": _pixels(line, box),
        "normal": _pixels(normal, box),
        "wrong": np.flatnonzero(~(samples.margins(a) > 0)).tolist(),
    }


def _account(run: StoredRun, row: int, words: dict[str, str]) -> list[str]:
    """The update in numbers."""
    entry, a = run.history.iloc[row], run.path[row]
    state = words["state"].format(errors=entry["errors"], criterion=number(float(entry["criterion"])))
    if row == 0:
        return [words["start"].format(run.variant), f"a = {vector(a)}", state]
    before, follows = run.path[row - 1], run.history["update"].iloc[row - 1] == entry["update"] - 1
    return [
        words["step"].format(
            name=run.variant, k=entry["update"], last=run.metrics["updates"], epoch=entry["epoch"]
        ),
        f"a = {vector(before)} + {vector(a - before)} = {vector(a)}" if follows else f"a = {vector(a)}",
        state,
        *([words["corrected"].format(entry["corrected"].replace(" ", ", "))] if entry["corrected"] else []),
    ]


def _pixels(points: Floats, box: Box) -> list[list[float]]:
    return ((points - (box[0], box[3])) * (1, -1) * WIDTH / (box[1] - box[0])).round(1).tolist()
