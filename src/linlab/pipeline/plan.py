"""What to build: each job's inputs and spec, from the config. Light and free of writes, since
Snakemake makes the plan again in every cluster job."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from linlab.methods import plugins_of
from linlab.pipeline.config import Config, load_config, method_of
from linlab.pipeline.specs import spec, stamps_of_untracked, tracked
from linlab.store import paths
from linlab.support.plugins import Plugin

CONFIG = Path("config/config.yaml")
Wildcards = Any


class Plan:
    """The data sets and runs. Methods that take wildcards serve the rules as input and params functions."""

    def __init__(self, config: Config, file: Path) -> None:
        self.config, self.file = config, file
        self.methods = {
            name: method_of(variant, f"{file}: variants.{name}") for name, variant in config.variants.items()
        }
        self.datasets = by_slug(config.datasets)
        self.variants = by_slug(config.variants)

    def pairs(self, datasets: Iterable[str], variants: Sequence[str]) -> list[tuple[str, str]]:
        """Those (data set, variant) pairs that are trained."""
        return [(d, v) for d in datasets for v in variants if self.config.variants[v].suits(d)]

    def results(self) -> list[str]:
        runs = self.pairs(self.config.datasets, list(self.config.variants))
        return [
            *(paths.fill(paths.SEPARABILITY, dataset=name) for name in self.config.datasets),
            *run_files(runs),
        ]

    def code_of(self, variants: Iterable[str]) -> list[str | Plugin]:
        methods = [self.methods[name] for name in variants]
        modules = [type(part).__module__ for method in methods for part in method.parts()]
        return [*modules, *(plugin for method in methods for plugin in plugins_of(method))]

    def raw_files(self, wildcards: Wildcards) -> list[str]:
        return tracked(self.config.datasets[self.datasets[wildcards.dataset]].files())

    def ingest(self, wildcards: Wildcards) -> str:
        name = self.datasets[wildcards.dataset]
        entry = self.config.datasets[name]
        source = entry.model_dump(mode="json", exclude={"public", "evaluate"}, exclude_defaults=True)
        return spec(stamps=stamps_of_untracked(entry.files()), name=name, source=source)

    def analyse(self, wildcards: Wildcards) -> str:
        return spec(name=self.datasets[wildcards.dataset])

    def train(self, variant_slug: str, wildcards: Wildcards) -> str:
        dataset, variant = self.datasets[wildcards.dataset], self.variants[variant_slug]
        evaluation = self.config.datasets[dataset].evaluate
        return spec(
            self.code_of([variant]),
            dataset=dataset,
            variant=variant,
            method=self.methods[variant].spec(),
            evaluate=evaluation and evaluation.model_dump(mode="json", exclude_unset=True),
        )


def run_files(runs: Iterable[tuple[str, str]]) -> list[str]:
    return [paths.fill(pattern, dataset=d, variant=v) for d, v in runs for pattern in paths.RUN_FILES]


def by_slug(names: Iterable[str]) -> dict[str, str]:
    return {paths.slug(name): name for name in names}


def one_of(slugs: Iterable[str]) -> str:
    """A wildcard constraint, so that a name missing from the config matches no rule."""
    return "|".join(slugs) or "(?!)"


def load_plan(configfiles: Sequence[Path]) -> Plan:
    """A file given with --configfile replaces the default. Merged, the demo's entries would leak into it."""
    file = Path(configfiles[-1]) if configfiles else CONFIG
    return Plan(load_config(file), file)
