"""What the clinician writes on the family's page."""

from wtforms import TextAreaField
from wtforms.validators import Length

from webapp.accounts.forms import name_field
from webapp.messages import N_
from webapp.web.forms import Form

MAX_COMMENT_LENGTH = 400  # So many Chinese characters still leave the page on one sheet.


class FamilyForm(Form):
    family_comment = TextAreaField(
        N_("Your comment for the family"),
        [Length(max=MAX_COMMENT_LENGTH)],
        filters=[lambda typed: " ".join((typed or "").replace("\0", "").split())],
        render_kw={"rows": 3, "maxlength": MAX_COMMENT_LENGTH},
    )
    family_signature = name_field(N_("Your name, as the family knows it"))
