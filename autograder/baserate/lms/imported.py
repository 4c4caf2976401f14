"""What an LMS has said of a submission."""

from datetime import datetime

import msgspec

from baserate.lms.downloads import Upload


class WorksheetFacts(msgspec.Struct):
    """What Moodle's grading worksheet says of an upload."""

    handed_in: datetime | None
    # Names by participant ID: one person's, or those of a group's members.
    participants: dict[str, str]
    is_draft: bool
    is_late: bool
    has_extension: bool
    # The numbers in its words for how late the work is. None in a worksheet read before 0.5.
    late_by: list[int] | None = None
    # As the row has it, with no zone. If a later worksheet has another, it is of other work.
    time_shown: datetime | None = None
    has_changed_since: bool = False


class Imported(msgspec.Struct):
    """How a submission arrived from an LMS."""

    lms: str
    lms_id: str
    notes: list[str]
    refused: str | None
    feedback_name: str
    # Of the upload as it was unpacked, which tells a repair from it; and of those before it.
    digest: str = ""
    listing: str = ""
    earlier: list[str] = []
    # Canvas's number and name of the file that feedback is returned as.
    attachment: tuple[int, str] | None = None
    doubt: str | None = None
    worksheet: WorksheetFacts | None = None
    # Those of `notes` that say which of the student's files were not opened.
    file_notes: list[str] = []

    @classmethod
    def of(cls, upload: Upload) -> "Imported":
        return cls(
            upload.lms,
            upload.lms_id,
            upload.remarks,
            upload.refused,
            upload.feedback_name,
            listing=upload.listing,
            attachment=upload.attachment,
            file_notes=list(upload.file_notes),
        )

    @property
    def notes_for_staff(self) -> set[str]:
        """The others are about the LMS and the download, and no student is shown them."""
        return set(self.notes) - set(self.file_notes)
