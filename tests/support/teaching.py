"""A class with no bundled course, whose instructor writes its topics and flash cards through the pages and the API."""

import re

from app.classes.classrooms import enrol


class OwnClass:
    def __init__(self, site, name="Our own"):
        self.site, self.classroom = site, site.new_class(name, with_course=False)
        self.instructor = site.person("instructor", self.classroom)
        self.home = f"/classes/{self.classroom.code}"

    def student(self):
        return self.site.person(classroom=self.classroom)

    def enrol(self, student):
        with self.site.db.writing() as connection:
            enrol(connection, self.classroom.id, student.user)

    def add_topics(self, *titles):
        for title in titles:
            assert self.instructor.post(f"{self.home}/topics", title=title).status_code == 200

    def save_topic(self, title, after="", prerequisites=(), lesson=""):
        address = f"{self.home}/topics/{title.lower()}"
        seen = re.search(r'name="seen" value="(\w+)"', self.instructor.get(address).text)[1]
        fields = {"title": title, "after": after, "prerequisites": list(prerequisites), "lesson": lesson}
        assert self.instructor.post(address, fields, seen=seen).status_code == 200

    def publish(self, slug, topic, version=0, **fields):
        """A flash card whose prompt is its id."""
        question = {"id": slug, "kind": "recall", "topic": topic, "prompt": slug, "answer": "Yes.", **fields}
        reply = self.instructor.api("POST", f"{self.home}/questions", {"question": question, "version": version})
        assert reply.status_code == 200, reply.json

    def release(self, topic, day):
        assert self.instructor.post(f"{self.home}/pacing/releases", {f"release-{topic}": day}).status_code == 200


def asked_in_a_sitting(student):
    return [student.attempt(state).lineage.partition(":")[2] for state in student.sitting()]
