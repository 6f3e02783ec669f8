"""Made-up downloads, as the platforms pack them."""

import io
import zipfile


class RawName(zipfile.ZipInfo):
    """An entry named by bytes with no flag for their encoding, as Windows and Chaoxing write them."""

    def __init__(self, raw):
        super().__init__(raw.decode("cp437"))

    def _encodeFilenameFlags(self):
        return self.filename.encode("cp437"), self.flag_bits


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(RawName(name) if isinstance(name, bytes) else name, content)
    return data.getvalue()


def lay_out(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


CANVAS_SHEET = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (40),Perceptron lab (41),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"Smith, Ann",101,0023000001,asmith,A,4.00,,80
"Li, Wei",102,0023000002,wli1,A,5.00,3.00,100
"Li, Wei",103,0023000003,wli2,A,,,
"Ruiz, José",104,0023000004,jruiz,A,2.50,7.00,50
"""

MOODLE_SHEET = """\
\ufeffIdentifier,"Full name","ID number",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 11","Ann Smith",0023000001,"Submitted",,100.00,Yes,"Monday, 4 January 2027, 9:00 AM",-,
"Participant 12","Wei Li",0023000002,"Submitted",,100.00,Yes,"Monday, 4 January 2027, 9:00 AM",-,
"Participant 13","Wei Li",0023000003,"Submitted",,100.00,Yes,"Monday, 4 January 2027, 9:00 AM",-,
"Participant 14","José Ruiz",0023000004,"No submission",,100.00,Yes,-,-,
"""

ROSTER = "student,name\n0023000001,Ann Smith\n0023000002,Wei Li\n0023000003,Wei Li\n0023000004,José Ruiz\n"
