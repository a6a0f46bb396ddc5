from app.catalog.tables import questions


def test_a_report_shows_the_exact_variant_and_gets_its_reply(site, student, instructor):
    state = student.reach("warps-in-a-block")
    threads, address = student.variant(state).givens["threads"], f"/attempts/{state['attempt']}/report"
    student.answer(state, "1+1")
    assert student.post(address, message=" ").status_code == 400
    for words in ("Thank you", "sent this same report before"):
        assert words in student.post(address, message="<i>Two</i> is right").text
    assert "1 report is waiting" in instructor.get("/").text

    report = f"/classes/{site.classroom.code}/reports/1"
    page = instructor.get(report).text
    assert all(text in page for text in (f"a block of {threads} threads", "1+1", "&lt;i&gt;Two", "/regrade"))
    site.person("assistant").post(report, reply="It rounds up.", resolved="on")
    assert "a reply to your report" in student.get("/").text
    assert 'href="/reports"' in student.get("/account").text
    assert "It rounds up." in student.get("/reports").text
    assert "waiting" not in instructor.get("/").text
    site.person().post("/notices/1/dismiss")
    assert "a reply to your report" in student.get("/").text
    assert "a reply to your report" not in student.post("/notices/1/dismiss").text


def test_a_report_stays_in_its_class(site, student):
    student.post(f"/attempts/{student.next()['attempt']}/report", message="Unclear")
    other = site.new_class()
    assert site.person("instructor", other).get(f"/classes/{other.code}/reports/1").status_code == 404
    assert "Unclear" not in site.person().get("/reports").text


def test_a_report_does_not_show_the_student_a_title_that_gives_the_key_away(site, student, instructor):
    site.write(questions.update().values(title="Why it rounds up"))
    state = student.reach("warps-in-a-block")
    student.post(f"/attempts/{state['attempt']}/report", message="Unclear")
    instructor.post(f"/classes/{site.classroom.code}/reports/1", reply="Read it again.")
    pages = student.get("/reports").text + student.get("/").text
    assert ("How many warps does a block of" in pages, "rounds up" in pages) == (True, False)


def test_a_report_that_is_sent_again_after_its_reply_or_with_an_answer_reaches_the_staff(site, student, instructor):
    state = student.reach("warps-in-a-block")
    address, report = f"/attempts/{state['attempt']}/report", f"/classes/{site.classroom.code}/reports/1"
    student.post(address, message="Wrong key")
    for words in ("Your reply is sent", "No new reply was sent"):
        assert words in instructor.post(report, reply="It is right.", resolved="on").text
    assert "Thank you" in student.post(address, message="Wrong key").text
    student.answer(state, "1+1")
    assert "Thank you" in student.post(address, message="Wrong key").text
    assert "2 reports are waiting" in instructor.get("/").text
