import json

from finecomb.reading import merge_scans, read, read_scans, unpack, waiting_scans


def text_of(path):
    """Only a scan's first page is read: the phrases are there, and one scan has 69."""
    for file in unpack(path):
        reading = file.refusal or read(file.data, passwords=["password", "dataroom"], ocr=False)
        if waiting_scans(reading) and "scan" in file.name:
            reading = merge_scans(reading, read_scans(file.data, [1]))
        yield from reading.source.split()


def test_every_real_file_reads_as_expected(shared):
    wrong = []
    for expected in json.loads((shared / "files" / "expected.json").read_bytes()):
        text = " ".join(text_of(shared / "files" / expected["file"]))
        if expected["must"] not in text or (expected["must_not"] and expected["must_not"] in text):
            wrong.append(expected["file"])
    assert wrong == []
