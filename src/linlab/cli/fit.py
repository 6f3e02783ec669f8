"""linlab fit: train one method."""

import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from linlab.cli.data import add_data_arguments, source_of, tell
from linlab.cli.methods import add_plugin_argument
from linlab.readers import read
from linlab.support.errors import InputError
from linlab.support.files import to_json
from linlab.support.plugins import load_plugins
from linlab.support.settings import parse_yaml

if TYPE_CHECKING:
    from linlab.core.run import Run
    from linlab.core.samples import Samples


def add_arguments(parser: ArgumentParser) -> None:
    add_data_arguments(parser)
    parser.add_argument("--method", required=True, metavar="NAME", help="'linlab methods' lists them.")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="A setting, such as rate=0.1, init=0,0,1 or base.pocket=true. 'linlab methods NAME' lists them.",
    )
    add_plugin_argument(parser)
    parser.add_argument("--json", action="store_true", help="Print JSON, and the rest on standard error.")


def run(args: Namespace) -> None:
    from linlab.methods import create

    load_plugins(args.plugin)
    method = create({**parse_settings(args.set), "method": args.method})
    reading = read(source_of(args))
    account = sys.stderr if args.json else sys.stdout
    tell(reading, file=account)
    trained = method.fit(reading.samples)
    print("", *_describe(args.method, trained, reading.test), sep="\n", file=account)
    if args.json:
        keys = ("status", "weights", "updates", "epochs", "errors", "classes")
        print(to_json({key: getattr(trained, key) for key in keys}))


def parse_settings(pairs: list[str]) -> dict[str, Any]:
    """Values are YAML. A list needs no brackets, and base.rate reaches into the method `base`."""
    settings: dict[str, Any] = {}
    for pair in pairs:
        key, equals, text = pair.partition("=")
        if not equals:
            raise InputError(f"--set {pair}: write KEY=VALUE, such as rate=0.1.")
        bare_list = "," in text and not text.lstrip().startswith(("[", "{"))
        value = parse_yaml(f"[{text.strip('()')}]" if bare_list else text, f"--set {key}")
        outer, dot, inner = key.strip().replace("-", "_").partition(".")
        if dot or isinstance(settings.get(outer), dict):
            value = _nested(settings.get(outer, "perceptron")) | ({inner: value} if dot else _nested(value))
        settings[outer] = value
    return settings


def _nested(method: Any) -> dict[str, Any]:
    return method if isinstance(method, dict) else {"method": method}


def _describe(name: str, trained: "Run", test: "Samples | None") -> list[str]:
    lines = [f"Method    {name}", f"Status    {trained.status}. {trained.reason}"]
    if trained.epochs:
        lines.append(f"Updates   {trained.updates:,}, in {trained.epochs:,} epochs")
    if trained.errors is not None:
        lines.append(f"Errors    {trained.errors:,} of {len(trained.samples):,} training samples")
    if test and trained.model:
        wrong = (trained.model.decide(test.X) != test.y).sum()
        lines.append(f"          {wrong:,} of {len(test):,} test samples")
    if trained.weights is not None:
        lines += _weights(trained.weights, trained.samples)
    return lines


def _weights(weights: Any, samples: "Samples") -> list[str]:
    def shown(a: Any) -> str:
        return "(" + ", ".join(f"{w:.10g}" for w in a) + ")"

    if weights.ndim == 1:
        return [f"Weights   {shown(weights)}, bias first; g > 0 decides {samples.classes[0]}"]
    rows = [f"  {name}: {shown(a)}" for name, a in zip(samples.classes, weights, strict=True)]
    return ["Weights   bias first; the largest g decides", *rows]
