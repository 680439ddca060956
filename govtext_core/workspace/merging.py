"""Two people's edits to the same settings, brought together."""

from typing import Any


def merged(seen: Any, wanted: Any, stored: Any) -> Any:
    """Apply to `stored` only what changed from `seen` to `wanted`.

    Mappings are merged key by key, and tuples as sets of words. Of two values for one setting, the later
    stands.
    """
    if wanted == seen:
        return stored
    if stored == seen:
        return wanted
    values = [value for value in (seen, wanted, stored) if value is not None]
    if all(isinstance(value, dict) for value in values):
        seen, wanted, stored = seen or {}, wanted or {}, stored or {}
        entries = {key: merged(seen.get(key), wanted.get(key), stored.get(key)) for key in stored | wanted}
        in_both = stored.keys() & wanted.keys()  # there, None is a setting's value and not a removal
        return {key: value for key, value in entries.items() if value is not None or key in in_both}
    if all(isinstance(value, tuple) for value in values):
        removed = set(seen or ()) - set(wanted or ())
        added = [word for word in wanted or () if word not in (seen or ())]
        return tuple(dict.fromkeys(word for word in (*(stored or ()), *added) if word not in removed))
    return wanted
