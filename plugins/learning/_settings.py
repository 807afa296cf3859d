"""Checking settings and saved models against their declared shapes."""

from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

from skygram.engine.api import InputError, did_you_mean

S = TypeVar("S", bound=msgspec.Struct)


def settings_of(shape: type[S], given: Mapping[str, Any]) -> S:
    """The defaults of `shape`, overridden by a user's values or by their text."""
    for name in given:
        if name not in shape.__struct_fields__:
            raise InputError(f"there is no setting '{name}'", hint=did_you_mean(name, shape.__struct_fields__))
    try:
        return msgspec.convert(given, shape, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"a setting is wrong: {error}") from error


def saved(shape: type[S], document: Mapping[str, Any]) -> S:
    try:
        return msgspec.convert(document, shape)
    except msgspec.ValidationError as error:
        raise InputError(f"this model is damaged: {error}") from error
