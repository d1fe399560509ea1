"""--date-format: the metadata's dates are stored as YYYY-MM-DD, which filters and groups read."""

import re
from datetime import datetime

from termtool.base.errors import listing, plural, quoted
from termtool.base.messages import note, warn
from termtool.sources.skips import Skips

_ISO = re.compile(r"\d{4}-\d\d(-\d\d([T ].*)?)?")  # as a workbook gives its real dates


def as_iso_dates(form: str, skips: Skips, field: str, values: list[str]) -> list[str]:
    """A field's distinct values, rewritten if most of them are dates of this form.

    With %d/%m/%Y, ["1/2/1900", "17/3/1900", "n.d."] gives ["1900-02-01", "1900-03-17", "n.d."].
    """
    dates = [_iso(value, form) for value in values]
    fitting = sum(map(bool, dates))
    if not fitting or field == "folder":
        return values
    skips.meet("--date-format")
    others = [v for v, date in zip(values, dates, strict=True) if not (date or _ISO.fullmatch(v))]
    # 13/1/1900 beside 1/2/1900, under %m/%d/%Y, shows that the others have been misread too.
    exchanged = re.sub("%[dm]", lambda code: "%m" if code[0] == "%d" else "%d", form)
    misread = [value for value in others if _iso(value, exchanged)]
    if misread and sum(bool(_iso(value, exchanged)) for value in values) > fitting:
        warn(
            f"the field {field} is left as it is, since {misread[0]} has day and month the "
            f"other way round; pass {quoted('--date-format', exchanged)}"
        )
        return values
    if others:
        is_dates = fitting >= len(others)
        warn(
            f"{quoted('--date-format', form)} does not fit {plural(len(others), 'value')} of the "
            f"field {field} ({listing(others, 3)}), so "
            f"{'those are no dates' if is_dates else 'the field is left as it is'}; "
            "check the format, or mend them"
        )
        if not is_dates:
            return values
    if "%y" in form and (latest := max(filter(None, dates))) > datetime.now().isoformat():
        warn(
            f"%y takes 00 to 68 for years after 2000, so the field {field} runs to {latest}; "
            "write the years in full, and read them with %Y"
        )
    note(f"--date-format has read the field {field} as dates")
    return [date or value for date, value in zip(dates, values, strict=True)]


def _iso(value: str, form: str) -> str | None:
    """As precise as the form is: '%b %Y' gives 1900-02, and one with hours gives the time too."""
    try:
        date = datetime.strptime(value, form)
    except ValueError:
        return None
    if value.isdecimal() and date.strftime(form) != value:  # under %Y%m%d, 200011 is no date
        return None
    codes = set(re.findall("%(.)", form))
    if codes & set("HIXc"):
        return date.replace(tzinfo=None, microsecond=0).isoformat(" ")
    return date.isoformat()[: 10 if codes & set("djx") else 7 if codes & set("mbB") else 4]
