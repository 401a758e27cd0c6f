"""What people do on the site. Each package has its own views, tables and rules.

The site calls `views.init_app(app)` in every package here, so a new feature needs no change
elsewhere. Features may use one another, but never in a circle.
"""
