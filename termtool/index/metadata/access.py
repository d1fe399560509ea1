"""Whether a filter such as doc=@hits.tsv may open the file, or the stdin, that it names.

It may for the user's own program or command line. A question may come from someone else, as the
page's do, so `ask` switches this off unless its caller says otherwise.
"""

from contextvars import ContextVar

filters_open_files: ContextVar[bool] = ContextVar("filters_open_files", default=True)
