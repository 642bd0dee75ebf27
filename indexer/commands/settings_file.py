"""--config: a TOML file of settings, which options and environment variables override."""

from collections.abc import Collection, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperOption

from ..core.errors import InputError, did_you_mean

_SHARED = "all"
_SHARED_KEYS = ("index", "user", "password", "api-key", "ca-cert", "cloud-id")


def offer_settings_file(commands: Iterable[Any], every_name: Collection[str]) -> None:
    """Give these commands, and those under them, the option --config."""
    for command in commands:
        if hasattr(command, "commands"):
            offer_settings_file(command.commands.values(), every_name)
            continue
        option = TyperOption(
            param_decls=["--config"],
            metavar="FILE",
            envvar="GENREFACET_CONFIG",
            help="A TOML file of settings. Options and environment variables override it.",
            rich_help_panel="Settings",
            is_eager=True,
            expose_value=False,
            callback=partial(_apply, every_name),
        )
        command.params.append(option)


def _apply(every_name: Collection[str], context: Any, _: object, path: str | None) -> None:
    if not path or context.resilient_parsing:
        return
    file = Path(path)
    tables = _read(file)
    if not isinstance(shared := tables.pop(_SHARED, {}), dict):
        raise InputError(f"{file}: '{_SHARED}' must be a table. Write it as [{_SHARED}].")
    shared |= {key: tables.pop(key) for key in list(tables) if not isinstance(tables[key], dict)}
    shared = _spelt_as_flags(shared)
    _check_names(file, "table", tables, every_name, "Name each table after a command.")
    _check_names(file, "shared setting", shared, _SHARED_KEYS, "Others go under their command.")

    options = {
        flag.removeprefix("--"): option
        for option in context.command.params
        for flag in option.opts
        if flag.startswith("--") and option.expose_value
    }
    own = _spelt_as_flags(_table_of(file, tables, context))
    _check_names(file, "setting", own, options, f"'{context.command_path} --help' lists them.")
    settings = {key: value for key, value in (shared | own).items() if key in options}
    if isinstance(index := settings.get("index"), str) and not (
        "://" in index or "cloud-id" in settings
    ):
        settings["index"] = _beside(file, index)
    context.default_map = {
        options[key].name: _checked(file, key, value, options[key], context)
        for key, value in settings.items()
    }


def _read(file: Path) -> dict[str, Any]:
    import tomllib

    from ..text.decoding import decode_text

    try:
        return tomllib.loads(decode_text(file.read_bytes()))
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}. Check --config.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{file} is not valid TOML: {error}. Put text in single quotes, and the settings "
            f"that commands share under [{_SHARED}]."
        ) from None


def _table_of(file: Path, tables: Mapping[str, Any], context: Any) -> Mapping[str, Any]:
    """[relabel.set] is the table of `genrefacet relabel set`."""
    if context.parent is None:
        return tables
    above = _table_of(file, tables, context.parent)
    if context.parent.parent:
        names = context.parent.command.commands
        _check_names(file, "table", above, names, "Name each table after a whole command.")
    own = above.get(context.info_name, {})
    return own if isinstance(own, dict) else {}


def _spelt_as_flags(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key.replace("_", "-"): value for key, value in table.items()}


def _check_names(
    file: Path, kind: str, given: Iterable[str], known: Collection[str], remedy: str
) -> None:
    for name in given:
        if name not in known:
            raise InputError(f"{file}: '{name}' is no {kind}. {did_you_mean(name, known)}{remedy}")


def _checked(file: Path, key: str, value: Any, option: Any, context: Any) -> Any:
    """As text, so that it is read just as the option would be."""
    texts = [str(one) for one in (value if isinstance(value, list) else [value])]
    if option.metavar == "FILE" or option.type.name == "path":
        texts = [_beside(file, text) for text in texts]
    if isinstance(value, dict):
        texts = [f"{name}={each}" for name, each in value.items()]
    given = texts if option.multiple else ",".join(texts)
    try:
        option.type_cast_value(context, given)
    except typer.BadParameter as error:
        raise InputError(f"{file}: '{key}' is not valid: {error.message} Mend it.") from None
    return given


def _beside(file: Path, path: str) -> str:
    """A service's working folder is seldom the one that its operator had in mind."""
    return str(file.parent / Path(path).expanduser())
