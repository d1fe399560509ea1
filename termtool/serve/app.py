"""The routes: a page for each question, its rows as a download, and the saving of a code."""

import json
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager
from inspect import cleandoc
from itertools import count, islice
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from termtool.base.errors import DataError, TermtoolError, UsageError
from termtool.base.limits import MAX_CODED_LINES, MAX_REQUEST_BYTES
from termtool.questions.counts.freq import Freq
from termtool.questions.formats import text_lines
from termtool.questions.lines.concordance import Concordance
from termtool.questions.question import ask
from termtool.report.templating import environment
from termtool.serve import links
from termtool.serve.address import QUESTIONS, Address, arguments, parameters
from termtool.serve.codes import Conflict, Sheet, cells_of
from termtool.serve.guards import Guard
from termtool.serve.panes import PAGE, PARAGRAPHS, View
from termtool.serve.site import Site
from termtool.serve.stopping import Stopped

_MEDIA = {"jsonl": "application/jsonl", "csv": "text/csv", "tsv": "text/tab-separated-values"}
_BATCH = 2_000  # rows of a download that must be ready within the limit on time
_ERRORS = {UsageError: 400, Conflict: 409, DataError: 422}


class Routes:
    def __init__(self, site: Site) -> None:
        self._site, self._templates = site, environment("termtool.serve")
        self._templates.globals |= {
            "site": site,
            "links": links,
            "Address": Address,
            "commands": [name for name in QUESTIONS if name != "show"],
            "arguments": arguments,
            "parameters": parameters,
            "help_of": lambda command: cleandoc(QUESTIONS[command].__doc__ or "").split("\n\n"),
            "coding_of": self._coding,
            "sizes": {"page": PAGE, "paragraphs": PARAGRAPHS, "set": MAX_CODED_LINES},
        }

    def _view(self, command: str) -> View:
        if command not in QUESTIONS:
            known = f"{', '.join(QUESTIONS)}, each bare or with .{', .'.join(_MEDIA)}"
            abort(404, f"there is no question {command}; they are {known}")
        pairs = (pair for pair in request.args.items(multi=True) if pair[0] != "token")
        return View(self._site, Address(command, tuple(pairs)))

    def _watched(self) -> AbstractContextManager[None]:
        return self._site.watch.over(request.environ.get("waitress.client_disconnected", bool))

    def _drawn(self, template: str, **values: Any) -> str:
        return self._templates.get_template(template).render(**values)

    def page(self, command: str | None = None) -> tuple[str, int]:
        """The script names in a header the panes that it has already, and keeps."""
        kept = request.headers.get("Termtool-Keep", "").split()
        with self._watched():
            view = self._view(command or "kwic")
            page = self._drawn("view.html" if command else "home.html", view=view, kept=kept)
            is_asked = command and not kept and view.address.is_asked
            return page, _status(view.main.error) if is_asked and view.main.error else 200

    def chart(self) -> str:
        from termtool.report.charts.files import chart_svg  # matplotlib is slow to load

        with self._watched():
            view = self._view("freq")
            question = view.address.question(self._site.codes.path)
            assert isinstance(question, Freq)
            question = question.for_chart()
            answer = ask(question, view.build)
            answer.rows = list(answer.rows)
        chart, caption = chart_svg(question, answer)
        return self._drawn("chart.html", chart=chart, caption=caption)

    def more_text(self, side: str) -> str:
        with self._watched():
            view = self._view("show")
            return self._drawn("more.html", pane=view.reading(view.address), side=side)

    def download(self, command: str, format: str) -> Response:
        """The first rows are made before the answer starts, so that an error has its status."""
        watched, gone = self._site.watch.over, request.environ.get("waitress.client_disconnected")
        with self._watched():
            view = self._view(command)
            if unusable := [name for name, _ in view.address.pairs if name.endswith("page")]:
                raise UsageError(f"a download has all the rows, so it takes no {unusable[0]}")
            answer = view.asked(view.address).answer
            assert answer is not None
            lines = text_lines(format, answer.row_type, answer.rows, in_file=True)
            first = "".join(islice(lines, _BATCH))

        def batches(batch: str) -> Iterator[str]:
            while batch:
                yield batch
                with watched(gone or bool):
                    batch = "".join(islice(lines, _BATCH))

        response = Response(batches(first), content_type=f"{_MEDIA[format]}; charset=utf-8")
        response.headers["Content-Disposition"] = f"attachment; filename={command}.{format}"
        if answer.messages:
            response.headers["Termtool-Messages"] = json.dumps(answer.messages)[:4000]
        return response

    def code(self, command: str) -> dict[str, Any]:
        """Change the code of one of a view's lines. The answer comes once that is on disk."""
        match request.get_json(silent=True):
            case {
                "number": int(number),
                "hit": hit,
                "was": str() | None as was,
                "code": str() | None as code,
            }:
                code = code and " ".join(code.split())
            case _:
                raise UsageError("send a JSON object with the line's number, hit, was and code")
        with self._watched():
            view = self._view(command)
            answer = view.asked(view.address.without("show.")).answer
        if not (answer and isinstance(lines := answer.rows, Concordance)):
            raise UsageError("only the lines of a concordance can have codes")
        if number not in range(len(lines)) or _hit(lines[number]) != hit:
            raise DataError("the texts or the set have changed since this page; reload it")
        sheet = self._site.codes.change(view.set_name, lines, number, was, code)
        return {"code": code, "bar": self._drawn("bar.html", view=view, **self._bar(view, sheet))}

    def _coding(self, view: View) -> dict[str, Any]:
        """The set of a view's lines, and the code of each that is shown."""
        assert view.lines is not None
        rows, fault = view.lines.rows, None
        try:
            sheet = self._site.codes.sheet(view.set_name, view.build.index)
        except DataError as error:
            sheet, fault = None, error
        places = sheet.places_of(list(map(cells_of, rows))) if sheet else []
        codes = list(map(sheet.code, places)) if sheet else [""] * len(rows)
        return self._bar(view, sheet) | {"codes": codes, "hit": _hit, "fault": fault}

    def _bar(self, view: View, sheet: Sheet | None) -> dict[str, Any]:
        """Each code's count and key. A digit is its own key, and a code keeps the one it has."""
        counts = Counter(sheet.codes if sheet else ())
        codes = dict.fromkeys([*self._site.codes.in_order_of_use(view.set_name), *counts])
        free = (str(n) for n in count(1) if str(n) not in codes)
        keys = {code: code if code.isdecimal() else next(free) for code in codes if code}
        return {"counts": counts, "shortcuts": keys, "is_saved": sheet is not None}

    def failure(self, error: BaseException) -> Response:
        status, message = _status(error), str(error)
        if isinstance(error, HTTPException):
            status, message = error.code or 500, error.description or error.name
        elif isinstance(error, Stopped):
            self._site.forget()  # it may have been cut off as it filled a cache
            status, message = 503, (
                f"the question passed the limit of {self._site.watch.seconds:g} seconds; narrow it "
                "with a filter, or ask it on the command line, which has no limit"
            )  # fmt: skip
        elif isinstance(error, OSError):
            message = f"{error.filename or 'the disk'}: {error.strerror or error}"
        elif not isinstance(error, TermtoolError):
            traceback.print_exception(error)
            message = "out of memory; narrow the question with a filter"
            if not isinstance(error, MemoryError):
                message = f"termtool has a bug ({error!r}); its terminal shows where"
        if request.endpoint == "page" and "text/html" in request.accept_mimetypes.values():
            return Response(self._drawn("failure.html", message=message), status)
        body = {"error": message} | ({"code": error.code} if isinstance(error, Conflict) else {})
        return Response(json.dumps(body) + "\n", status, content_type="application/json")


def _hit(line: Any) -> str:
    return json.dumps([line.doc, line.start, line.end, line.centre])


def _status(error: BaseException) -> int:
    return next((code for kind, code in _ERRORS.items() if isinstance(error, kind)), 500)


def application(site: Site, guard: Guard) -> Flask:
    app, routes = Flask(__name__), Routes(site)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    guard.protect(app)
    app.add_url_rule("/", "page", routes.page)
    app.add_url_rule("/<command>", "page", routes.page)
    app.add_url_rule("/<command>.<any(jsonl, csv, tsv):format>", view_func=routes.download)
    app.add_url_rule("/<command>.code", view_func=routes.code, methods=["POST"])
    app.add_url_rule("/freq.chart", view_func=routes.chart)
    app.add_url_rule("/show.<any(earlier, later):side>", view_func=routes.more_text)
    app.register_error_handler(Exception, routes.failure)
    return app
