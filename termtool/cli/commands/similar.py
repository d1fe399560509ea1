from dataclasses import replace

from termtool.cli.command import command
from termtool.cli.params import input_option, options_of, rows_options
from termtool.cli.session import Session
from termtool.questions.similar.similar import Similar


@command(
    "termtool similar fool --top 10",
    "termtool similar fool --with knave --why",
    "termtool similar --doc hamlet",
    "termtool similar --file letter.txt --method delta --by author",
    needs=("words", "doc", "file"),
)
@options_of(Similar, "question")
@input_option
@rows_options()
def similar(session: Session, question: Similar) -> None:
    if "-" in question.words:
        from termtool.cli.piped import piped_queries

        model = session.corpus.model(question.model)
        is_stemmed = model.options.get("index", {}).get("stem")
        piped = " ".join(piped_queries(["-"], model.index if is_stemmed else None)).split()
        words = [each for word in question.words for each in (piped if word == "-" else [word])]
        question = replace(question, words=words)
    session.show(session.ask(question))
