"""What `list` and `--cfg` print."""

from collections.abc import Sequence

from omegaconf import OmegaConf

from riskcurve.config import yaml_files
from riskcurve.config.catalogue import Catalogue
from riskcurve.config.composer import Composer
from riskcurve.config.options import GROUPS
from riskcurve.errors import InputError, suggestion
from riskcurve.study.request import Request


def options(composer: Composer, groups: Sequence[str]) -> str:
    """Return the options of these groups, or of all, with a line on each."""
    if strays := [group for group in groups if group not in GROUPS]:
        raise InputError(f"There is no group {strays[0]}. {suggestion(strays[0], GROUPS)}")
    lines = []
    for group in groups or GROUPS:
        lines.append(f"\n{group}=")
        for name in composer.options(group):
            fitting = fits(Catalogue(composer), group, name)
            line = f"  {name:24}{description(composer, group, name)}"
            lines.append(f"{line} [fits {fitting}]" if fitting else line)
    return "\n".join(lines).lstrip()


def description(composer: Composer, group: str, name: str) -> str:
    """Return the first comment of an option's file."""
    comments = (line[1:].strip() for line in composer.text(group, name).splitlines() if line.startswith("#"))
    return next((comment for comment in comments if not comment.startswith("@")), "")


def fits(catalogue: Catalogue, group: str, name: str) -> str:
    """Return what an option fits, or defaults to, in words."""
    kind = catalogue.option_class(group, name) if group in ("likelihood", "prior", "dataset") else None
    if kind is None:
        return ""
    if group == "likelihood":
        return f"prior={kind.default_prior}, dataset={kind.default_dataset} by default"
    return ", ".join(
        catalogue.options_where("likelihood", kind.fits if group == "dataset" else lambda model: model.accepts(kind))
    )


def config(request: Request) -> str:
    """Return the complete config as YAML."""
    shown = {} if request.flags.cfg == "hydra" else dict(request.first.config)
    if request.flags.cfg != "job":
        shown["hydra"] = OmegaConf.to_container(request.composer.with_hydra(request.hydra_words).hydra)
    elif not request.first.swept:
        try:
            shown |= request.study().cells[0].config
        except InputError as error:  # the keys are worth seeing also before they are right
            return f"# This would not run yet: {error}\n{yaml_files.dump(shown)}"
    package = request.flags.package
    return yaml_files.dump({package: shown.get(package)} if package else shown)
