-- Workspaces that installed the app through OAuth. The operator's own token stays in the settings.
CREATE TABLE slack_installations (
    workspace    text PRIMARY KEY REFERENCES workspaces ON DELETE CASCADE,
    bot_user     text NOT NULL,
    organisation text NOT NULL, -- the Enterprise Grid id, or empty
    sealed_token text NOT NULL,
    installed_at timestamptz NOT NULL DEFAULT now()
);
