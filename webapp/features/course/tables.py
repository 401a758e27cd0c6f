"""Each person's goal."""

from sqlalchemy.orm import Mapped, mapped_column

from webapp.storage.base import Base, PersonId


class ChosenGoal(Base):
    """What a person is here for, and where they joined its path. Their attempts say the rest."""

    __tablename__ = "chosen_goals"

    person_id: Mapped[PersonId] = mapped_column(primary_key=True, index=False)
    goal: Mapped[str]  # A key of `goals()`.
    start_set_id: Mapped[str]
