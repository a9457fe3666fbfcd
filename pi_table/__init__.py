"""The table: joins the rules, the camera, the buttons and the dashboard."""
