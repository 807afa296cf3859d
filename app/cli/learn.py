"""The `learn` commands."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skygram.cli._options import Grammars, JsonFile, Plugins, Seed, pairs

if TYPE_CHECKING:
    from skygram.engine.learners import Lesson

learn = typer.Typer(help="Learn a commander's standard from labelled missions.", no_args_is_help=True)
commands = typer.Typer()
commands.add_typer(learn, name="learn")

Inputs = Annotated[
    list[Path],
    typer.Argument(metavar="INPUT...", help="Labelled traces, or recordings beside their label files, or folders."),
]
SharedPlan = Annotated[
    Path | None, typer.Option("--plan", metavar="PLAN", help="For recordings with no NAME.plan.toml.")
]
Objectives = Annotated[list[str] | None, typer.Option("--objective", metavar="NAME", help="Leave the others out.")]
Learner = Annotated[
    str, typer.Argument(metavar="LEARNER", help="spec, or lstm- or bilstm- and then phases, objectives or coupled.")
]
Tuning = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A setting of the learner.")]


@learn.command()
def spec(
    inputs: Inputs,
    json: JsonFile = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE.sky", help="Write objectives to read and edit.")
    ] = None,
    grammar: Grammars = None,
    plan: SharedPlan = None,
    objective: Objectives = None,
    settings: Tuning = None,
    seed: Seed = 0,
    plugin: Plugins = None,
) -> None:
    """Infer what makes a mission acceptable, as never, eventually and order clauses.

    Settings: prior=chain|chains|forest, likelihood=demonstrations|verdicts|complexity|independent, inclusion=P,
    cut=P, mislabel=P, method=auto|exact|sample, chains=N.
    """
    from skygram.engine.errors import InputError, Location
    from skygram.engine.files import write_text
    from skygram.learning import learn_spec, write_model

    if output and output.suffix != ".sky":
        raise InputError("a grammar's name must end in .sky", Location(str(output)), "For JSON, use --json.")
    lesson = _lesson(inputs, grammar, plan, objective, plugin, outputs=[json, output])
    standard = learn_spec(lesson, settings=pairs(settings), seed=seed, plugins=plugin or ())
    if output:
        write_text(output, standard.to_sky(grammar or (), output.parent))
    if json:
        write_model(standard, json)
    print(standard.summary())


@learn.command()
def train(
    learner: Learner,
    inputs: Inputs,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="MODEL.json", help="For `debrief --model`.")],
    grammar: Grammars = None,
    plan: SharedPlan = None,
    objective: Objectives = None,
    settings: Tuning = None,
    seed: Seed = 0,
    plugin: Plugins = None,
) -> None:
    """Train a recurrent network, or a plugin's learner, and save it.

    Settings of the networks: hidden=N, steps=N, epochs=N, rate=R.
    """
    from skygram import learning
    from skygram.engine.registry import Registry
    from skygram.progress import showing

    Registry(plugin or ()).learners.named(learner)
    lesson = _lesson(inputs, grammar, plan, objective, plugin, outputs=[output])
    with showing("Training"):
        learned = learning.learn(learner, lesson, settings=pairs(settings), seed=seed, plugins=plugin or ())
    learning.write_model(learned, output)
    print(f"Accuracy on the {len(lesson.examples)} training examples. `learn validate` measures it on others.")
    print(learning.Validation.of(learned, lesson).summary())


@learn.command()
def validate(
    learner: Learner,
    inputs: Inputs,
    folds: Annotated[int | None, typer.Option(metavar="K", help="By default, leave one out at a time.")] = None,
    grammar: Grammars = None,
    plan: SharedPlan = None,
    objective: Objectives = None,
    settings: Tuning = None,
    seed: Seed = 0,
    plugin: Plugins = None,
) -> None:
    """Cross-validate a learner, beside always guessing the commonest label."""
    from skygram.engine.registry import Registry
    from skygram.learning import cross_validate
    from skygram.progress import showing

    chosen = Registry(plugin or ()).learners.named(learner)
    lesson = _lesson(inputs, grammar, plan, objective, plugin)
    with showing("Validating") as progress:
        result = cross_validate(chosen, lesson, folds, settings=pairs(settings), seed=seed, progress=progress)
    print(result.summary())


@learn.command()
def score(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="From `learn spec --json` or `learn train`.")],
    inputs: Inputs,
    confidence: Annotated[
        float, typer.Option(min=0.5, max=1, metavar="P", help="A model that is less sure says unknown.")
    ] = 0.5,
    grammar: Grammars = None,
    plan: SharedPlan = None,
    plugin: Plugins = None,
) -> None:
    """Give P(success) for traces or labelled recordings. For a new sortie, use `debrief --model`."""
    from skygram.learning import Validation, read_model

    learned = read_model(model, plugin or ())
    scored = Validation.of(learned, _lesson(inputs, grammar, plan, None, plugin))
    print("\n".join([*scored.listing(confidence), "", scored.summary()]).strip())


@learn.command()
def tables(
    draws: Annotated[int, typer.Option(min=1, metavar="N", help="Pool this many draws of the 24 missions.")] = 1,
    networks: Annotated[bool, typer.Option(help="Train the six networks, which takes most of the time.")] = True,
    keep: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the missions, with their plans and label files.")
    ] = None,
    json: JsonFile = None,
    seed: Seed = 0,
    plugin: Plugins = None,
) -> None:
    """Reproduce Tables 5 to 8 of Craven et al. on simulated missions."""
    from json import dumps

    from skygram.engine.files import check_outputs, write_text
    from skygram.learning.tables import reproduce
    from skygram.progress import showing

    check_outputs([json], plugin or ())
    with showing("Flying and learning") as progress:
        result = reproduce(draws, seed=seed, networks=networks, keep=keep, plugins=plugin or (), progress=progress)
    if json:
        write_text(json, dumps(result.to_json(), indent=1) + "\n")
    print(result.to_markdown())


def _lesson(
    inputs: list[Path],
    grammar: list[str] | None,
    plan: Path | None,
    objectives: list[str] | None,
    plugins: list[Path] | None,
    outputs: Iterable[Path | None] = (),
) -> "Lesson":
    from skygram.engine.files import check_outputs
    from skygram.learning.lessons import Reviews, only, read_lesson
    from skygram.progress import showing

    check_outputs(outputs, [*inputs, *(grammar or ()), plan, *(plugins or ())])
    with showing("Reading") as progress:
        lesson = read_lesson(inputs, grammar, plan=plan, plugins=plugins or (), progress=progress)
    if isinstance(lesson, Reviews):
        check_outputs(outputs, lesson.files)
    return only(lesson, objectives) if objectives else lesson
