"""What an instructor does on the People pages."""

import csv
import io
import re
from urllib.parse import urlsplit


def preview(instructor, text, classroom=None, **fields):
    code = (classroom or instructor.site.classroom).code
    return instructor.post(f"/classes/{code}/people/roster", file=(io.BytesIO(text.encode()), "roster.csv"), **fields)


def confirm(instructor, page, **fields):
    secret = re.search(r'name="secret" value="(\w+)"', page.text)[1]
    return instructor.post(f"{page.request.path}/import", secret=secret, **fields)


def import_roster(instructor, text, classroom=None, **fields):
    return confirm(instructor, preview(instructor, text, classroom), **fields)


def people(staff, classroom=None):
    """The class's members, by address."""
    listed = staff.api("GET", f"/classes/{(classroom or staff.site.classroom).code}/members?per_page=1000").json
    return {member["email"]: member for member in listed["members"]}


def class_names(person):
    return [each["name"] for each in person.api("GET", "/classes").json["classes"]]


def send_roster(instructor, text, **options):
    """Through the API. Gives its report."""
    return instructor.api("POST", f"/classes/{instructor.site.classroom.code}/roster", {"csv": text} | options).json


def merge(instructor, email, into):
    member_id = people(instructor)[email]["id"]
    return instructor.api(
        "POST", f"/classes/{instructor.site.classroom.code}/members/{member_id}/merge", {"into": into}
    )


def grade_rows(staff, format_="canvas", classroom=None, section=""):
    """The students' rows of a grade file, by heading."""
    code = (classroom or staff.site.classroom).code
    text = staff.api("GET", f"/classes/{code}/grades.csv?format={format_}&section={section}").data.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))[format_ == "canvas" :]


def reopen_join_link(instructor):
    """Publishing a quiz closes it. Gives the new link's path."""
    home = f"/classes/{instructor.site.classroom.code}"
    instructor.post(f"{home}/join-link")
    return urlsplit(instructor.api("GET", home).json["join_link"]).path
