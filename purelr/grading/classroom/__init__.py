"""Grade a whole class.

Input: a download of submissions and the assignment's spec, optionally with a gradebook from Canvas
or Moodle and a file of manual scores. Output: the grades, the filled gradebook, and a feedback file
for each student.

Read `grader.py` first. A class passes through these modules in order:

    submission_discovery.py  groups the downloaded files by student
    merge_evidence.py        decides whether several files are one student's, if that is in doubt
    lms/                     reads the gradebook, and matches each submission to its rows
    manual_scores.py         reads and writes marks.csv
    preflight.py             groups identical submissions, and rejects a class with another handout
    grader.py                checks the submissions in parallel
    versions.py              withholds the score of an answer to another version of an exercise
    grades.py                combines automatic and manual scores into one grade, with its flags
    student_ids.py           flags a STUDENT_ID that is blank, shared, or not in the gradebook
    feedback_files.py        renders each student's feedback, and writes feedback/ and feedback.zip
    report.py                renders grades.csv and report.txt
    gradebook_export.py      enters the grades in the gradebook

`formatting.py` formats text and numbers for all of those files. `gradescope.py` is a second entry
point: it builds the autograder's zip, and grades one submission on Gradescope.
"""
