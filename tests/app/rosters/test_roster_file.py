from dataclasses import astuple
from pathlib import Path

import pytest

from app.rosters.reading import read_roster
from question_bank.formats import UnusableFile

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (55)
,,,,,Manual Posting
    Points Possible,,,,,10
"Vega, Ana",71,00412,{},Lab 2,9
"Student, Test",99,,5f1c0a,Lab 2,
"""


def students(text, **options):
    roster = read_roster(text.encode(), **options)
    return [astuple(student)[1:] for student in roster.students], [problem.line for problem in roster.problems]


def test_a_registrars_file():
    roster = read_roster((Path(__file__).parents[2] / "question_bank/cases/imports/roster.csv").read_bytes())
    assert [(student.email, student.name) for student in roster.students] == [
        ("jose.nunez@example.edu", "José Núñez"),
        ("kit@example.edu", "Kit O'Brien"),
    ]
    assert [problem.line for problem in roster.problems] == [7]


def test_canvas():
    ana = [("av@example.edu", "Ana Vega", "00412", "71", "Lab 2")]
    assert students(CANVAS.format("av@example.edu")) == (ana, [])
    assert students(CANVAS.format("av"), domain="example.edu") == (ana, [])
    assert students(CANVAS.format("av")) == ([], [4])


@pytest.mark.parametrize(
    "text",
    [
        '"First name",Surname,"ID number",Institution,"Email address",Groups\nAna,Vega,007,,av@example.edu,B',
        'Instructor email;p@x.edu\n\nID;Name;Student E-mail (campus);Section\n="007";Vega, Ana;AV@example.edu;B',
        "<html><table><tr><th>ID</th><th>Name</th><th>Email</th><th>Section</th>\n"
        "<tr><td>007</td><td>Vega,Ana</td><td>av@example.edu</td><td>B</td></table>",
        "Student #\tFull Name\tPreferred Email Address\tSec\n007\tAna\xa0Vega\tmailto:av@example.edu\u200b\tB",
    ],
)
def test_other_headings(text):
    assert students(text) == ([("av@example.edu", "Ana Vega", "007", "", "B")], [])


@pytest.mark.parametrize("text", ["Ana Vega <av@example.edu>", "Ana Vega,av@example.edu", "av@example.edu\tVega, Ana"])
def test_a_bare_list(text):
    assert students(text) == ([("av@example.edu", "Ana Vega", "", "", "")], [])


def test_rows_left_out_are_reported():
    rows = [
        "a@x.edu,A,1,,",
        "a@x.edu,A,2,,",
        "a@x.edu,A,2,,",
        "a@x.edu,B,1,,",
        "c@x.edu,C,1,Dropped,",
        "d@x.edu,D,,,TA",
    ]
    found = students("\n".join(["Email,Name,Section,Status,Role", *rows, ",E,1,,"]))
    assert found == ([("a@x.edu", "A", "", "", "1, 2")], [4, 5, 6, 7, 8])


def test_a_rounded_student_number_is_not_kept():
    assert students("Email,Student ID\na@x.edu,1.23457E+11") == ([("a@x.edu", "a", "", "", "")], [2])


@pytest.mark.parametrize("text", ["", "Name,Grade\nAna,9", "Email\n", "Vega,Ana,av@example.edu"])
def test_unusable_rosters(text):
    with pytest.raises(UnusableFile):
        students(text)


def test_split_accents_and_ids_written_as_floats():
    [student] = read_roster("Name,Email,SIS User ID,ID\nJose\u0301,j@example.edu,0070.0,51.0".encode()).students
    assert (student.name, student.student_number, student.lms_id) == ("Jos\u00e9", "0070", "51")


def test_canvas_lists_sections_as_a_sentence():
    cells = ["Lab 1", "Arts and Sciences", "Lab 1 and Lab 2", "Arts and Sciences and Lab 1", "Lab 3, Lab 4, and Lab 5"]
    rows = "".join(f's{number}@example.edu,"{cell}"\n' for number, cell in enumerate(cells))
    read = [student.section for student in read_roster(f"Email,Section\n{rows}".encode()).students]
    assert read == [*cells[:2], "Lab 1, Lab 2", "Arts and Sciences, Lab 1", "Lab 3, Lab 4, Lab 5"]
