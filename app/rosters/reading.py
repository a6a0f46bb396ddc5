"""Students from the file that a registrar, Canvas or Moodle exports. docs/importing.md lists the columns."""

import re
from dataclasses import dataclass, field, replace

from app.accounts.addresses import clean_email
from app.classes.details import tidy
from app.errors import Refused
from question_bank.formats.source import LineProblem, UnusableFile, quoted
from question_bank.formats.tables import Row, Table, heading, named_columns, read_tables

MAX_STUDENTS = 20_000

HEADINGS = {
    "email": "email emailaddress studentemail studentemailaddress universityemail campusemail schoolemail mail "
    "emailid primaryemail preferredemail emailadresse courriel correo",
    "login": "sisloginid loginid login username netid",
    "name": "name fullname studentname student displayname sortablename preferredname",
    "first": "firstname givenname givennames first forename forenames studentfirstname studentfirstmiddle vorname",
    "last": "lastname surname familyname last studentlastname studentlast nachname",
    "number": "sisuserid studentnumber studentid studentno studentidnumber idnumber universityid campusid emplid uid "
    "uin permnumber sid matriculationnumber matrikelnummer",
    "lms_id": "canvasuserid canvasid lmsid moodleid identifier",
    "id": "id",
    "section": "section sections sectionname sectionnumber classsection sec groups group",
    "status": "status enrollmentstatus enrolmentstatus registrationstatus statusnote",
    "role": "role roles",
}
NOT_ENROLLED = re.compile(r"(?i)drop|withdr|wait|cancel|inactive|suspended|deleted|not enrol")
STAFF = re.compile(r"(?i)teacher|instructor|assistant|designer|observer|manager|\bta\b")
# Rows of a Canvas gradebook that are not people.
CANVAS_ROWS = {"pointspossible", "studenttest", "teststudent"}
NAMED_ADDRESS = re.compile(r"([^<>]*)<([^<>]+)>")
WHOLE_FLOAT = re.compile(r"^(\d+)\.0$")  # how a script writes a column of numbers that has gaps
ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+")


@dataclass(frozen=True)
class Student:
    line: int
    email: str
    name: str
    student_number: str = ""
    lms_id: str = ""
    section: str = ""


@dataclass
class Roster:
    students: list[Student] = field(default_factory=list)
    problems: list[LineProblem] = field(default_factory=list)


def read_roster(data: bytes, domain: str = "") -> Roster:
    """Raises UnusableFile if nothing can be read. `domain` makes addresses of logins, where a file has only those."""
    tables = read_tables(data, read_header)
    tables = [table for table in tables if table.header] or [without_header(tables[0])]
    if sum(len(table.rows) for table in tables) > MAX_STUDENTS:
        raise UnusableFile(f"The roster has more than {MAX_STUDENTS:,} rows.")
    students: dict[str, Student] = {}
    problems = []
    for table in tables:
        sheet = f"Sheet {quoted(table.sheet)}: " if table.sheet else ""
        for row in table.rows:
            try:
                if (student := read_student(row, table.columns, domain)) and (doubt := enrol(student, students)):
                    problems.append(LineProblem(row.line, sheet + doubt, skipped=False))
            except Refused as reason:
                problems.append(LineProblem(row.line, f"{sheet}{reason}"))
    if not students and not problems:
        raise UnusableFile("The roster holds no students.")
    cells = {student.section for student in students.values()}
    return Roster([replace(each, section=listed(each.section, cells)) for each in students.values()], problems)


def read_header(cells: list[str]) -> dict[str, int]:
    columns = named_columns(cells, HEADINGS)
    if any("@" in cell for cell in cells):  # a title row such as "Email, lecturer@example.edu"
        return {}
    addresses = [index for index, cell in enumerate(cells) if "email" in heading(cell)]
    if addresses and columns:
        columns.setdefault("email", addresses[0])
    if not columns.keys() & {"email", "login"}:
        return {}
    # In Canvas, ID is its own number for the student. Elsewhere it is the university's.
    if "id" in columns:
        is_canvas = any(heading(cell).startswith("sis") for cell in cells)
        columns.setdefault("lms_id" if is_canvas else "number", columns["id"])
    return columns


def without_header(table: Table) -> Table:
    """A bare list: addresses, with any names in the columns of words beside them."""
    rows = table.rows[next((index for index, row in enumerate(table.rows) if "@" in "".join(row.cells)), 0) :]
    if not rows:
        raise UnusableFile("The roster is empty.")
    cells = rows[0].cells
    addresses = [index for index, cell in enumerate(cells) if "@" in cell]
    if len(addresses) != 1:
        raise UnusableFile("The roster has no column of email addresses. Add a header row that names one Email.")
    words = [index for index, cell in enumerate(cells) if re.fullmatch(r"[^\d@]+", cell)]
    if len(words) > 1 or len(words) + 1 < sum(map(bool, cells)):
        raise UnusableFile("Add a header row that names the columns, such as First name, Last name, Email, Section.")
    return replace(table, rows=rows, columns={"email": addresses[0]} | dict(zip(["name"], words, strict=False)))


def read_student(row: Row, columns: dict[str, int], domain: str) -> Student | None:
    if row.fault:
        raise Refused(row.fault)
    cells = {name: tidy(row.cell(columns.get(name))) for name in HEADINGS}
    address = cells["email"] or cells["login"]
    if not any(cells.values()) or ("@" not in address and heading(cells["name"]) in CANVAS_ROWS):
        return None
    if named := NAMED_ADDRESS.fullmatch(address):
        cells["name"], address = cells["name"] or named[1].strip(' "'), named[2]
    name = full_name(cells)
    who = quoted(name or address or row.cells[-1])
    if NOT_ENROLLED.search(cells["status"]):
        raise Refused(f"{who} has the status {quoted(cells['status'])}.")
    if STAFF.search(cells["role"]) and "student" not in cells["role"].lower():
        raise Refused(f"{who} has the role {quoted(cells['role'])}.")
    if not address:
        raise Refused(f"{who} has no email address.")
    if "@" not in address and not cells["email"]:
        if not domain:
            raise Refused(f"{who} has the login {quoted(address)} and no email address. Give the addresses' domain.")
        address = f"{address}@{domain.strip().lstrip('@')}"
    email = clean_email(address.removeprefix("mailto:").rstrip(";,"))
    number, lms_id = (WHOLE_FLOAT.sub(r"\1", cells[column]) for column in ("number", "lms_id"))
    return Student(row.line, email, name or email.partition("@")[0], number, lms_id, cells["section"])


def listed(section: str, cells: set[str]) -> str:
    """Canvas writes "A and B" or "A, B, and C". An "and" parts two sections if either is someone's only one."""
    for joint in re.finditer(",? and ", section):
        first, last = section[: joint.start()], section[joint.end() :]
        if joint[0].startswith(",") or first in cells or last in cells:
            return f"{first}, {last}"
    return section


def full_name(cells: dict[str, str]) -> str:
    """Given names first, whether the file has two columns or one that reads "Last, First"."""
    if cells["first"] and not cells["last"] and cells["first"] not in cells["name"]:
        return f"{cells['first']} {cells['name']}".strip()
    if (cells["first"] and cells["last"]) or not cells["name"]:
        return f"{cells['first']} {cells['last']}".strip()
    last, _, first = cells["name"].rpartition(",")
    if not last or re.fullmatch(r"[JS]r\.?|I{2,3}|IV", first.strip()):
        return cells["name"]
    return f"{first.strip()} {last.strip()}".strip()


def enrol(student: Student, students: dict[str, Student]) -> str:
    """Adds a student, or another section of one already listed. Gives any doubt about the row."""
    if earlier := students.get(student.email):
        if (earlier.name, earlier.student_number) != (student.name, student.student_number):
            raise Refused(f"{student.email} belongs to {quoted(earlier.name)}, on line {earlier.line}.")
        if student.section in ("", *earlier.section.split(", ")):
            raise Refused(f"{student.email} is already listed on line {earlier.line}.")
        students[student.email] = replace(earlier, section=f"{earlier.section}, {student.section}".lstrip(", "))
        return ""
    if ROUNDED_NUMBER.fullmatch(student.student_number):
        students[student.email] = replace(student, student_number="")
        return f"A spreadsheet has rounded the student number to {student.student_number}, so it is left blank."
    students[student.email] = student
    return ""
