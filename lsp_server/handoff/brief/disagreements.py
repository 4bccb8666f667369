"""Where a session file gives several values for the present phase, sprint or the like."""

from collections import defaultdict
from collections.abc import Iterator

from lsp_server.handoff.brief.fields import is_earlier
from lsp_server.handoff.model.heading import read_heading
from lsp_server.handoff.model.labels import labelled_in, labelled_lines
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.model.outline import outline_of
from lsp_server.handoff.model.topics import Topic, topics_of_label
from lsp_server.language.lexicon import listed, phrases
from lsp_server.language.phrases import fold
from lsp_server.markdown.document import Document


def disagreements(document: Document, options: Options) -> Iterator[str]:
    """A sentence for each count, such as the phase, whose present value the file gives in several ways."""
    fields = list(labelled_lines(document.front_matter.split("\n")))
    for section, inherited in zip(document.sections, outline_of(document, options.today), strict=True):
        if not is_earlier(inherited) and inherited.topic in (
            None,
            Topic.NOW,
            Topic.STATE,
            Topic.REFERENCE,
            Topic.MISSION,
        ):
            fields += (each._replace(line=section.first + each.line) for each in labelled_in(section.body))
    lines: dict[str, dict[int, int]] = defaultdict(dict)
    for label, value, line in fields:
        name = " ".join(word for word in fold(label).split() if word not in listed("current"))
        is_count = phrases("series").key_of(name) == "step"
        if is_count or Topic.MISSION in topics_of_label(label):
            serial = read_heading(f"{name} {value}" if is_count and value[:1].isdigit() else value).serial
            if serial and serial.kind == "step":
                lines[serial.series].setdefault(serial.number[0], line)
    for series, places in lines.items():
        if len(places) > 1:
            values = ", ".join(f"{number} on line {line + 1}" for number, line in places.items())
            yield f"The session file disagrees with itself about the current {series}: {values}."
