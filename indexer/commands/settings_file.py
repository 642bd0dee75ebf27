"""--config: a TOML file of settings, which options and environment variables override."""

import os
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
        for flag in (*option.opts, *option.secondary_opts)
        if flag.startswith("--") and option.expose_value
    }
    own = _spelt_as_flags(_table_of(file, tables, context))
    _check_names(file, "setting", own, options, f"'{context.command_path} --help' lists them.")
    context.default_map = defaults = {}
    for key, value in (shared | own).items():
        if (option := options.get(key)) and not (value == "" and _names_a_file(option)):
            defaults[option.name] = _checked(file, key, value, option, context)
            option.show_default = False  # or --help would print a password
    if index := defaults.pop("index", None):
        defaults["index"] = partial(_index_named, file, index, context)


def _index_named(file: Path, index: str, context: Any) -> str:
    """Called once the options are read, since a cloud id from anywhere makes it no folder."""
    in_cloud = any(one.get("cloud_id") for one in (context.params, context.default_map))
    is_folder = not ("://" in index or in_cloud or os.environ.get("GENREFACET_CLOUD_ID"))
    return _beside(file, index) if is_folder else index


def _read(file: Path) -> dict[str, Any]:
    import tomllib

    from ..text.decoding import read_text_file

    try:
        return tomllib.loads(read_text_file(file), parse_float=str)  # 1.10 stays so
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{file} is not valid TOML: {error}. Put text in straight single quotes, true and "
            f"false in lower case, and the settings that commands share under [{_SHARED}]."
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
    if isinstance(value, bool) and not option.is_flag:
        raise InputError(f"{file}: '{key}' is not true or false. Give a value, or leave it out.")
    texts = [str(one) for one in (value if isinstance(value, list) else [value])]
    if _names_a_file(option):
        texts = [_beside(file, text) for text in texts]
    if isinstance(value, dict):
        texts = [f"{name}={each}" for name, each in value.items()]
    given = texts if option.multiple else ",".join(texts)
    try:
        read = option.type_cast_value(context, given)
    except typer.BadParameter as error:
        raise InputError(f"{file}: '{key}' is not valid: {error.message} Mend it.") from None
    return not read if f"--{key}" in option.secondary_opts else given


def _names_a_file(option: Any) -> bool:
    return option.metavar == "FILE" or option.type.name == "path"


def _beside(file: Path, path: str) -> str:
    """A service's working folder is seldom the one that its operator had in mind."""
    return path if path == "-" else str(file.parent / Path(path).expanduser())
