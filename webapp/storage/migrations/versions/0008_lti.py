"""Platforms, their courses and the grades owed to them"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "lti_platforms",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("addresses", sa.Text(), nullable=False),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("issuer", sa.Text(), nullable=True),
        sa.Column("client_id", sa.Text(), nullable=True),
        sa.Column("deployments", sa.Text(), nullable=False),
        sa.Column("login_url", sa.Text(), nullable=False),
        sa.Column("token_url", sa.Text(), nullable=False),
        sa.Column("keys_url", sa.Text(), nullable=False),
        sa.Column("token_digest", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lti_platforms")),
        sa.UniqueConstraint("issuer", "client_id", name=op.f("uq_lti_platforms_issuer_client_id")),
        sa.UniqueConstraint("token_digest", name=op.f("uq_lti_platforms_token_digest")),
    )
    op.create_table(
        "lti_launches",
        sa.Column("state_digest", sa.Text(), nullable=False),
        sa.Column("platform_id", sa.String(length=32), nullable=False),
        sa.Column("browser_digest", sa.Text(), nullable=False),
        sa.Column("memory", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.Column("ticket_digest", sa.Text(), nullable=True),
        sa.Column("message", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["platform_id"],
            ["lti_platforms.id"],
            name=op.f("fk_lti_launches_platform_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("state_digest", name=op.f("pk_lti_launches")),
        sa.UniqueConstraint("ticket_digest", name=op.f("uq_lti_launches_ticket_digest")),
    )
    with op.batch_alter_table("lti_launches", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_lti_launches_expires_at"), ["expires_at"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_lti_launches_platform_id"), ["platform_id"], unique=False
        )

    op.create_table(
        "lti_courses",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("platform_id", sa.String(length=32), nullable=False),
        sa.Column("deployment", sa.Text(), nullable=False),
        sa.Column("context", sa.Text(), nullable=False),
        sa.Column("teacher_id", sa.String(length=32), nullable=False),
        sa.Column("class_id", sa.String(length=32), nullable=True),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name=op.f("fk_lti_courses_class_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["platform_id"],
            ["lti_platforms.id"],
            name=op.f("fk_lti_courses_platform_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["teacher_id"],
            ["people.id"],
            name=op.f("fk_lti_courses_teacher_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lti_courses")),
        sa.UniqueConstraint(
            "platform_id",
            "deployment",
            "context",
            name=op.f("uq_lti_courses_platform_id_deployment_context"),
        ),
    )
    with op.batch_alter_table("lti_courses", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_lti_courses_class_id"), ["class_id"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_lti_courses_platform_id"), ["platform_id"], unique=False
        )
        batch_op.create_index(batch_op.f("ix_lti_courses_teacher_id"), ["teacher_id"], unique=False)

    op.create_table(
        "lti_activities",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("course_id", sa.String(length=32), nullable=False),
        sa.Column("resource", sa.Text(), nullable=False),
        sa.Column("picked", sa.Text(), nullable=False),
        sa.Column("assignment_id", sa.String(length=32), nullable=False),
        sa.Column("line_item", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"],
            ["assignments.id"],
            name=op.f("fk_lti_activities_assignment_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["course_id"],
            ["lti_courses.id"],
            name=op.f("fk_lti_activities_course_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lti_activities")),
        sa.UniqueConstraint(
            "course_id", "resource", name=op.f("uq_lti_activities_course_id_resource")
        ),
    )
    with op.batch_alter_table("lti_activities", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_lti_activities_assignment_id"), ["assignment_id"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_lti_activities_course_id"), ["course_id"], unique=False
        )

    op.create_table(
        "lti_members",
        sa.Column("student_id", sa.String(length=32), nullable=False),
        sa.Column("course_id", sa.String(length=32), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"],
            ["lti_courses.id"],
            name=op.f("fk_lti_members_course_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["student_id"],
            ["students.id"],
            name=op.f("fk_lti_members_student_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("student_id", name=op.f("pk_lti_members")),
        sa.UniqueConstraint("course_id", "subject", name=op.f("uq_lti_members_course_id_subject")),
    )
    with op.batch_alter_table("lti_members", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_lti_members_course_id"), ["course_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_lti_members_student_id"), ["student_id"], unique=False)

    op.create_table(
        "lti_grades",
        sa.Column("activity_id", sa.String(length=32), nullable=False),
        sa.Column("student_id", sa.String(length=32), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=True),
        sa.Column("delivered", sa.Text(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["activity_id"],
            ["lti_activities.id"],
            name=op.f("fk_lti_grades_activity_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["student_id"],
            ["lti_members.student_id"],
            name=op.f("fk_lti_grades_student_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("activity_id", "student_id", name=op.f("pk_lti_grades")),
    )
    with op.batch_alter_table("lti_grades", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_lti_grades_activity_id"), ["activity_id"], unique=False
        )
        batch_op.create_index(batch_op.f("ix_lti_grades_due_at"), ["due_at"], unique=False)
        batch_op.create_index(batch_op.f("ix_lti_grades_student_id"), ["student_id"], unique=False)
