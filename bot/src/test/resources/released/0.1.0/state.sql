-- The state database as release 0.1.0 (commit 630e08e) wrote it. Do not edit or regenerate: see README.md.
-- pg_dump 18 --column-inserts --no-owner --no-privileges, with its comments and psql commands removed.

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE public.admin_contacts (
    workspace text NOT NULL,
    person text NOT NULL,
    route text NOT NULL
);

CREATE TABLE public.audit_log (
    id bigint NOT NULL,
    workspace text NOT NULL,
    at timestamp with time zone NOT NULL,
    kind text NOT NULL,
    person text NOT NULL,
    person_name text NOT NULL,
    channel text NOT NULL,
    database text NOT NULL,
    text text NOT NULL,
    status text NOT NULL,
    problem text NOT NULL,
    sql text NOT NULL,
    row_count bigint,
    model_calls integer NOT NULL,
    input_tokens bigint NOT NULL,
    cached_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    CONSTRAINT audit_log_kind_check CHECK ((kind = ANY (ARRAY['QUESTION'::text, 'USE'::text, 'CHANGE'::text])))
);

ALTER TABLE public.audit_log ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.audit_log_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.conversations (
    workspace text NOT NULL,
    id text NOT NULL,
    started_after bigint DEFAULT 0 NOT NULL,
    among_people boolean DEFAULT false NOT NULL,
    changed_at timestamp with time zone NOT NULL
);

CREATE TABLE public.corrections (
    turn uuid NOT NULL,
    sql_digest text NOT NULL
);

CREATE TABLE public.feedback (
    turn uuid NOT NULL,
    person text NOT NULL,
    person_name text NOT NULL,
    wrong boolean NOT NULL,
    comment text NOT NULL,
    given_at timestamp with time zone NOT NULL
);

CREATE TABLE public.flyway_schema_history (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);

CREATE TABLE public.inbox (
    id bigint NOT NULL,
    workspace text NOT NULL,
    channel text NOT NULL,
    delivery text NOT NULL,
    overheard boolean NOT NULL,
    lane text NOT NULL,
    job json,
    request_id text NOT NULL,
    admitted boolean DEFAULT false NOT NULL,
    received_at timestamp with time zone NOT NULL
);

ALTER TABLE public.inbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.inbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.knowledge (
    workspace text NOT NULL,
    database_id text NOT NULL,
    revision bigint NOT NULL,
    body json NOT NULL
);

ALTER TABLE public.knowledge ALTER COLUMN revision ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.knowledge_revision_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.proposals (
    id uuid NOT NULL,
    workspace text NOT NULL,
    database_id text NOT NULL,
    saved boolean DEFAULT false NOT NULL,
    body json NOT NULL,
    made_at timestamp with time zone NOT NULL
);

CREATE TABLE public.rate_buckets (
    id text NOT NULL,
    state bytea
);

CREATE TABLE public.scheduled_tasks (
    task_name text NOT NULL,
    task_instance text NOT NULL,
    task_data bytea,
    execution_time timestamp with time zone NOT NULL,
    picked boolean NOT NULL,
    picked_by text,
    last_success timestamp with time zone,
    last_failure timestamp with time zone,
    consecutive_failures integer,
    last_heartbeat timestamp with time zone,
    version bigint NOT NULL,
    priority smallint
);

CREATE TABLE public.schedules (
    id uuid NOT NULL,
    workspace text NOT NULL,
    owner text NOT NULL,
    number integer NOT NULL,
    body json NOT NULL,
    due_at timestamp with time zone,
    failures integer DEFAULT 0 NOT NULL,
    failed_run timestamp with time zone,
    last_result text DEFAULT ''::text NOT NULL
);

CREATE TABLE public.slack_installations (
    workspace text NOT NULL,
    bot_user text NOT NULL,
    organisation text NOT NULL,
    sealed_token text NOT NULL,
    installed_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE public.teams_channels (
    workspace text NOT NULL,
    channel text NOT NULL,
    name text NOT NULL,
    porous boolean NOT NULL
);

CREATE TABLE public.teams_file_parts (
    file uuid NOT NULL,
    start bigint NOT NULL,
    content bytea NOT NULL
);

CREATE TABLE public.teams_files (
    id uuid NOT NULL,
    workspace text NOT NULL,
    chat text NOT NULL,
    size bigint NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    claimed_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL
);

CREATE TABLE public.teams_people (
    workspace text NOT NULL,
    person text NOT NULL,
    teams_id text NOT NULL,
    name text NOT NULL,
    email text NOT NULL,
    time_zone text NOT NULL
);

CREATE TABLE public.turns (
    id uuid NOT NULL,
    "position" bigint NOT NULL,
    workspace text NOT NULL,
    asked_in text NOT NULL,
    shown_in text NOT NULL,
    database_id text,
    sql text,
    body json NOT NULL,
    asked_at timestamp with time zone NOT NULL
);

ALTER TABLE public.turns ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.turns_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.workspaces (
    id text NOT NULL,
    setup jsonb,
    revision bigint NOT NULL
);

ALTER TABLE public.workspaces ALTER COLUMN revision ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.workspaces_revision_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

INSERT INTO public.admin_contacts (workspace, person, route) VALUES ('SLACK:T1000000002', 'U1000000010', '');
INSERT INTO public.admin_contacts (workspace, person, route) VALUES ('SLACK:T1000000002', 'U1000000008', 'no-replies');

INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (1, 'TEAMS:4bf0cae2-0492-470b-8e74-4a2a666e5e93', '2027-03-03 15:00:04.922759+00', 'QUESTION', '771cd0d5-c6fc-477b-8c07-d7935434f73a', 'Tara', '19:1700000000001@thread.tacv2', 'shop', 'What is the total?', 'answered', '', 'SELECT sum(amount) AS total
FROM orders', 1, 1, 100, 60, 20);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (2, 'SLACK:T1000000002', '2027-03-03 15:02:00.536053+00', 'CHANGE', 'U1000000008', 'Admin', 'D1000000019', 'Payroll', 'Added it: scratch_2 on 127.0.0.1, port 43223, as scratch_2_reader, TLS disable', 'done', '', '', NULL, 0, 0, 0, 0);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (3, 'SLACK:T1000000002', '2027-03-03 15:04:00.202484+00', 'CHANGE', 'U1000000008', 'Admin', 'D1000000019', 'Payroll', 'Set access: restricted; people: U1000000008; channels: C1000000016', 'done', '', '', NULL, 0, 0, 0, 0);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (4, 'SLACK:T1000000002', '2027-03-03 15:06:00.228874+00', 'CHANGE', 'U1000000008', 'Admin', 'D1000000019', 'Payroll', 'Made it the default in channels: C1000000016', 'done', '', '', NULL, 0, 0, 0, 0);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (5, 'SLACK:T1000000002', '2027-03-03 15:08:00.125369+00', 'CHANGE', 'U1000000008', 'Admin', 'D1000000019', 'shop', 'Made it the default', 'done', '', '', NULL, 0, 0, 0, 0);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (6, 'SLACK:T1000000002', '2027-03-03 15:10:00.305264+00', 'CHANGE', 'U1000000008', 'Admin', 'D1000000019', 'shop', 'Set data settings: sampling safe; hidden tables: suppliers; hidden columns: orders.margin; columns to show: none; time zone UTC; fiscal year from February', 'done', '', '', NULL, 0, 0, 0, 0);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (7, 'SLACK:T1000000002', '2027-03-03 15:12:00.134821+00', 'CHANGE', 'U1000000008', 'Admin', 'D1000000019', '', 'Named admins: U1000000010', 'done', '', '', NULL, 0, 0, 0, 0);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (8, 'SLACK:T1000000002', '2027-03-03 15:14:00.196454+00', 'CHANGE', 'U1000000008', 'Admin', 'D1000000019', '', 'Set rate limits: 3 per person per minute, 100000 per minute, 500 per day', 'done', '', '', NULL, 0, 0, 0, 0);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (9, 'SLACK:T1000000002', '2027-03-03 15:16:00.096779+00', 'QUESTION', 'U1000000008', 'Admin', 'C1000000016', 'Payroll', 'What is the payroll cost?', 'answered', '', 'SELECT sum(cost) AS total
FROM salaries', 1, 1, 100, 60, 20);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (10, 'SLACK:T1000000002', '2027-03-03 15:18:00.04983+00', 'CHANGE', 'U1000000008', 'Admin', 'C1000000015', 'shop', 'Defined “takings”: the amount of all paid orders', 'done', '', '', NULL, 0, 0, 0, 0);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (11, 'SLACK:T1000000002', '2027-03-03 15:20:00.142934+00', 'QUESTION', 'U1000000009', 'Member', 'C1000000015', 'shop', 'How many orders are there?', 'answered', '', 'SELECT count(*) AS orders
FROM orders', 1, 1, 100, 60, 20);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (12, 'SLACK:T1000000002', '2027-03-03 15:22:00.097265+00', 'USE', 'U1000000009', 'Member', 'C1000000015', 'shop', 'Marked the answer to “How many orders are there?” right', 'done', '', 'SELECT count(*) AS orders
FROM orders', 0, 0, 0, 0, 0);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (13, 'SLACK:T1000000002', '2027-03-03 15:26:00.082094+00', 'USE', 'U1000000008', 'Admin', 'D1000000019', 'shop', 'Previewed “How many orders are there?”', 'done', '', 'SELECT count(*) AS orders
FROM orders', 1, 0, 0, 0, 0);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (14, 'SLACK:T1000000002', '2027-03-03 15:28:00.060465+00', 'CHANGE', 'U1000000008', 'Admin', 'D1000000019', 'shop', 'Verified “How many orders are there?”: SELECT count(*) AS orders
FROM orders', 'done', '', '', NULL, 0, 0, 0, 0);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (15, 'SLACK:T1000000002', '2027-03-03 15:30:00.084011+00', 'QUESTION', 'U1000000009', 'Member', 'C1000000015', 'shop', 'What was the largest order?', 'answered', '', 'SELECT max(amount) AS largest
FROM orders', 1, 1, 100, 60, 20);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (16, 'SLACK:T1000000002', '2027-03-03 15:32:00.021666+00', 'USE', 'U1000000009', 'Member', 'C1000000015', 'shop', 'Marked the answer to “What was the largest order?” wrong', 'done', '', 'SELECT max(amount) AS largest
FROM orders', 0, 0, 0, 0, 0);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (17, 'SLACK:T1000000002', '2027-03-03 15:32:00.04126+00', 'USE', 'U1000000009', 'Member', 'C1000000015', 'shop', 'Marked the answer to “What was the largest order?” wrong: Refunds are included', 'done', '', 'SELECT max(amount) AS largest
FROM orders', 0, 0, 0, 0, 0);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (18, 'SLACK:T1000000002', '2027-03-03 15:34:00.124694+00', 'QUESTION', 'U1000000013', 'Ana', 'C1000000015', 'shop', 'Revenue last week', 'answered', '', 'SELECT sum(amount) AS revenue
FROM orders
WHERE placed_on >= date_trunc(''week'', CURRENT_DATE)::date - 7
  AND placed_on < date_trunc(''week'', CURRENT_DATE)::date', 1, 1, 100, 60, 20);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (19, 'SLACK:T1000000002', '2027-03-03 15:36:00.082207+00', 'CHANGE', 'U1000000013', 'Ana', 'C1000000015', 'shop', 'Created schedule 1: every Monday at 09:00 (America/New_York)', 'done', '', '', NULL, 0, 0, 0, 0);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (20, 'SLACK:T1000000002', '2027-03-03 15:38:00.072608+00', 'QUESTION', 'U1000000013', 'Ana', 'C1000000015', 'shop', 'What was the smallest order?', 'answered', '', 'SELECT min(amount) AS smallest
FROM orders', 1, 1, 100, 60, 20);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (21, 'SLACK:T1000000002', '2027-03-03 15:40:00.055301+00', 'CHANGE', 'U1000000013', 'Ana', 'C1000000015', 'shop', 'Created schedule 2: every day at 12:00 (America/New_York)', 'done', '', '', NULL, 0, 0, 0, 0);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (22, 'SLACK:T1000000002', '2027-03-03 15:42:00.063532+00', 'QUESTION', 'U1000000013', 'Ana', 'C1000000015', 'shop', 'Revenue in February', 'answered', '', 'SELECT sum(amount) AS revenue
FROM orders
WHERE placed_on >= ''2027-02-01'' AND placed_on < ''2027-03-01''', 1, 1, 100, 60, 20);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (23, 'SLACK:T1000000002', '2027-03-03 15:48:00.044529+00', 'QUESTION', 'U1000000009', 'Member', 'C1000000015', 'shop', 'How are we doing?', 'clarify', '', '', NULL, 1, 100, 60, 20);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (24, 'SLACK:T1000000002', '2027-03-03 16:59:45.05972+00', 'QUESTION', 'U1000000014', 'Limited', 'C1000000015', 'shop', 'What is the total?', 'answered', '', 'SELECT sum(amount) AS total
FROM orders', 1, 1, 100, 60, 20);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (25, 'SLACK:T1000000002', '2027-03-03 16:59:45.136944+00', 'QUESTION', 'U1000000014', 'Limited', 'C1000000015', 'shop', 'What is the total?', 'answered', '', 'SELECT sum(amount) AS total
FROM orders', 1, 1, 100, 60, 20);
INSERT INTO public.audit_log (id, workspace, at, kind, person, person_name, channel, database, text, status, problem, sql, row_count, model_calls, input_tokens, cached_tokens, output_tokens) OVERRIDING SYSTEM VALUE VALUES (26, 'SLACK:T1000000002', '2027-03-03 16:59:45.225699+00', 'QUESTION', 'U1000000014', 'Limited', 'C1000000015', 'shop', 'What is the total?', 'answered', '', 'SELECT sum(amount) AS total
FROM orders', 1, 1, 100, 60, 20);

INSERT INTO public.feedback (turn, person, person_name, wrong, comment, given_at) VALUES ('633f2d2c-b62b-4f6b-b7e8-a364517cc3e9', 'U1000000009', 'Member', true, 'Refunds are included', '2027-03-03 15:32:00.040352+00');

INSERT INTO public.flyway_schema_history (installed_rank, version, description, type, script, checksum, installed_by, installed_on, execution_time, success) VALUES (1, '1', 'workspaces', 'SQL', 'V1__workspaces.sql', -175123549, 'postgres', '2027-01-08 11:35:39.273596', 24, true);
INSERT INTO public.flyway_schema_history (installed_rank, version, description, type, script, checksum, installed_by, installed_on, execution_time, success) VALUES (2, '2', 'conversations', 'SQL', 'V2__conversations.sql', -277724857, 'postgres', '2027-01-08 11:35:39.336479', 29, true);
INSERT INTO public.flyway_schema_history (installed_rank, version, description, type, script, checksum, installed_by, installed_on, execution_time, success) VALUES (3, '3', 'slack installations', 'SQL', 'V3__slack_installations.sql', -606825214, 'postgres', '2027-01-08 11:35:39.381741', 3, true);
INSERT INTO public.flyway_schema_history (installed_rank, version, description, type, script, checksum, installed_by, installed_on, execution_time, success) VALUES (4, '4', 'teams', 'SQL', 'V4__teams.sql', 1735478743, 'postgres', '2027-01-08 11:35:39.395668', 11, true);
INSERT INTO public.flyway_schema_history (installed_rank, version, description, type, script, checksum, installed_by, installed_on, execution_time, success) VALUES (5, '5', 'knowledge', 'SQL', 'V5__knowledge.sql', -2097053601, 'postgres', '2027-01-08 11:35:39.422921', 18, true);
INSERT INTO public.flyway_schema_history (installed_rank, version, description, type, script, checksum, installed_by, installed_on, execution_time, success) VALUES (6, '6', 'schedules', 'SQL', 'V6__schedules.sql', 379052715, 'postgres', '2027-01-08 11:35:39.449496', 10, true);

INSERT INTO public.inbox (id, workspace, channel, delivery, overheard, lane, job, request_id, admitted, received_at) OVERRIDING SYSTEM VALUE VALUES (14, 'SLACK:T1000000002', 'C1000000015', '1799408147.661000', false, 'C1000000015 1799408147.661000', NULL, 'e39876c4fbcb0a27', true, '2027-03-03 15:38:00.010286+00');
INSERT INTO public.inbox (id, workspace, channel, delivery, overheard, lane, job, request_id, admitted, received_at) OVERRIDING SYSTEM VALUE VALUES (1, 'TEAMS:4bf0cae2-0492-470b-8e74-4a2a666e5e93', '19:1700000000001@thread.tacv2', '1700000000002', false, '19:1700000000001@thread.tacv2 1700000000002', NULL, 'dc5c0ba47e517af6', true, '2027-03-03 15:00:03.851324+00');
INSERT INTO public.inbox (id, workspace, channel, delivery, overheard, lane, job, request_id, admitted, received_at) OVERRIDING SYSTEM VALUE VALUES (2, 'SLACK:T1000000002', 'C1000000016', '1799408146.112000', false, 'C1000000016 1799408146.112000', NULL, 'e117979a1c8f25d2', true, '2027-03-03 15:16:00.017456+00');
INSERT INTO public.inbox (id, workspace, channel, delivery, overheard, lane, job, request_id, admitted, received_at) OVERRIDING SYSTEM VALUE VALUES (4, 'SLACK:T1000000002', 'C1000000015', '1799408146.275000', false, 'C1000000015 1799408146.275000', NULL, '34f3fd25d240783e', false, '2027-03-03 15:18:00.006714+00');
INSERT INTO public.inbox (id, workspace, channel, delivery, overheard, lane, job, request_id, admitted, received_at) OVERRIDING SYSTEM VALUE VALUES (16, 'SLACK:T1000000002', 'C1000000015', '1799408147.769000', false, 'C1000000015 1799408147.661000', NULL, '4f43ddb101352e44', false, '2027-03-03 15:40:00.004635+00');
INSERT INTO public.inbox (id, workspace, channel, delivery, overheard, lane, job, request_id, admitted, received_at) OVERRIDING SYSTEM VALUE VALUES (6, 'SLACK:T1000000002', 'C1000000015', '1799408146.431000', false, 'C1000000015 1799408146.431000', NULL, 'abe2dd730234f5e1', true, '2027-03-03 15:20:00.016475+00');
INSERT INTO public.inbox (id, workspace, channel, delivery, overheard, lane, job, request_id, admitted, received_at) OVERRIDING SYSTEM VALUE VALUES (8, 'SLACK:T1000000002', 'C1000000015', '1799408147.231000', false, 'C1000000015 1799408147.231000', NULL, '85eee12090882a38', true, '2027-03-03 15:30:00.00551+00');
INSERT INTO public.inbox (id, workspace, channel, delivery, overheard, lane, job, request_id, admitted, received_at) OVERRIDING SYSTEM VALUE VALUES (10, 'SLACK:T1000000002', 'C1000000015', '1799408147.409000', false, 'C1000000015 1799408147.409000', NULL, '746c84acf35ff2e6', true, '2027-03-03 15:34:00.010691+00');
INSERT INTO public.inbox (id, workspace, channel, delivery, overheard, lane, job, request_id, admitted, received_at) OVERRIDING SYSTEM VALUE VALUES (12, 'SLACK:T1000000002', 'C1000000015', '1799408147.567000', false, 'C1000000015 1799408147.409000', NULL, '383638da58e8199b', false, '2027-03-03 15:36:00.009391+00');
INSERT INTO public.inbox (id, workspace, channel, delivery, overheard, lane, job, request_id, admitted, received_at) OVERRIDING SYSTEM VALUE VALUES (18, 'SLACK:T1000000002', 'C1000000015', '1799408147.833000', false, 'C1000000015 1799408147.833000', NULL, '7560d7242b2f8a95', true, '2027-03-03 15:42:00.012077+00');
INSERT INTO public.inbox (id, workspace, channel, delivery, overheard, lane, job, request_id, admitted, received_at) OVERRIDING SYSTEM VALUE VALUES (20, 'SLACK:T1000000002', 'C1000000015', '1799408147.927000', false, 'C1000000015 1799408147.833000', NULL, '189b709cb75ce498', false, '2027-03-03 15:44:00.011964+00');
INSERT INTO public.inbox (id, workspace, channel, delivery, overheard, lane, job, request_id, admitted, received_at) OVERRIDING SYSTEM VALUE VALUES (22, 'SLACK:T1000000002', 'D1000000124', '1799408147.980000', false, 'D1000000124 ', NULL, 'd7dc9b85c8edb949', false, '2027-03-03 15:46:00.007567+00');
INSERT INTO public.inbox (id, workspace, channel, delivery, overheard, lane, job, request_id, admitted, received_at) OVERRIDING SYSTEM VALUE VALUES (29, 'SLACK:T1000000002', 'C1000000015', '1799408148.235001', false, 'C1000000015 1799408148.235001', NULL, '7a2af6cff20a8077', true, '2027-03-03 16:59:45.175888+00');
INSERT INTO public.inbox (id, workspace, channel, delivery, overheard, lane, job, request_id, admitted, received_at) OVERRIDING SYSTEM VALUE VALUES (23, 'SLACK:T1000000002', 'C1000000015', '1799408148.016000', false, 'C1000000015 1799408148.016000', NULL, '0a2d05bd43980e16', true, '2027-03-03 15:48:00.011243+00');
INSERT INTO public.inbox (id, workspace, channel, delivery, overheard, lane, job, request_id, admitted, received_at) OVERRIDING SYSTEM VALUE VALUES (31, 'SLACK:T1000000002', 'C1000000015', '1799408149.258000', false, 'C1000000015 1799408149.258000', '{"person":"U1000000010","place":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408149.258000","route":"no-replies"},"id":"1799408149.258000","content":{"kind":"message","text":"What is the average order?","addressing":"TO_BOT","attachments":[]}}', '51d11d93cba88a56', false, '2027-03-03 17:00:00.916895+00');
INSERT INTO public.inbox (id, workspace, channel, delivery, overheard, lane, job, request_id, admitted, received_at) OVERRIDING SYSTEM VALUE VALUES (25, 'SLACK:T1000000002', 'C1000000015', '1799408148.068000', false, 'C1000000015 1799408148.068000', NULL, '9b4b412fc6940d50', true, '2027-03-03 16:59:45.009258+00');
INSERT INTO public.inbox (id, workspace, channel, delivery, overheard, lane, job, request_id, admitted, received_at) OVERRIDING SYSTEM VALUE VALUES (27, 'SLACK:T1000000002', 'C1000000015', '1799408148.154001', false, 'C1000000015 1799408148.154001', NULL, '6ab6e5024e6cc9cb', true, '2027-03-03 16:59:45.095327+00');

INSERT INTO public.knowledge (workspace, database_id, revision, body) OVERRIDING SYSTEM VALUE VALUES ('SLACK:T1000000002', 'shop', 4, '{"definitions":[{"term":"takings","meaning":"the amount of all paid orders"}],"verified":[{"question":"How many orders are there?","query":{"sql":"SELECT count(*) AS orders\nFROM orders","draftedSql":"SELECT count(*) AS orders\nFROM orders","title":"","language":"en","columns":[]},"uses":[],"verifiedBy":"Admin"}]}');

INSERT INTO public.rate_buckets (id, state) VALUES ('TEAMS:4bf0cae2-0492-470b-8e74-4a2a666e5e93/771cd0d5-c6fc-477b-8c07-d7935434f73a', '\x0000000100000001000000010000000100000000000186a000000000000186a00000000df847580000000000000186a0018000000000000000000100066d696e757465000000030000000100000003190966a98e823b40000000000001869f0000000000000000000000010000000000000001');
INSERT INTO public.rate_buckets (id, state) VALUES ('TEAMS:4bf0cae2-0492-470b-8e74-4a2a666e5e93/', '\x0000000100000001000000040000000100000000000186a000000000000186a00000000df847580000000000000186a0018000000000000000000100066d696e7574650000000100000000000f424000000000000f424000004e94914f000000000000000f4240018000000000000000000100036461790000000100000000000186a000000000000186a00000000df847580000000000000186a00180000000000000000001000e6d696e757465206365696c696e670000000100000000000f424000000000000f424000004e94914f000000000000000f42400180000000000000000001000b646179206365696c696e6700000003000000010000000c190966a98fa42600000000000001869f0000000000000000190966a98fa4260000000000000f423f0000000000000000190966a98fa42600000000000001869f0000000000000000190966a98fa4260000000000000f423f0000000000000000000000010000000000000001');
INSERT INTO public.rate_buckets (id, state) VALUES ('SLACK:T1000000002/U1000000008', '\x00000001000000010000000100000001000000000000000300000000000000030000000df84758000000000000000003018000000000000000000100066d696e757465000000030000000100000003190967881deed98000000000000000020000000000000000000000010000000000000001');
INSERT INTO public.rate_buckets (id, state) VALUES ('SLACK:T1000000002/U1000000013', '\x00000001000000010000000100000001000000000000000300000000000000030000000df84758000000000000000003018000000000000000000100066d696e757465000000030000000100000003190968e55b59b70000000000000000020000000000000000000000010000000000000003');
INSERT INTO public.rate_buckets (id, state) VALUES ('SLACK:T1000000002/U1000000009', '\x00000001000000010000000100000001000000000000000300000000000000030000000df84758000000000000000003018000000000000000000100066d696e757465000000030000000100000003190969392ddb668000000000000000020000000000000000000000010000000000000003');
INSERT INTO public.rate_buckets (id, state) VALUES ('SLACK:T1000000002/U1000000014', '\x00000001000000010000000100000001000000000000000300000000000000030000000df84758000000000000000003018000000000000000000100066d696e75746500000003000000010000000319096d317b2d848000000000000000000000000000000000000000010000000000000003');
INSERT INTO public.rate_buckets (id, state) VALUES ('SLACK:T1000000002/', '\x0000000100000001000000040000000100000000000186a000000000000186a00000000df847580000000000000186a0018000000000000000000100066d696e7574650000000100000000000001f400000000000001f400004e94914f000000000000000001f4018000000000000000000100036461790000000100000000000186a000000000000186a00000000df847580000000000000186a00180000000000000000001000e6d696e757465206365696c696e670000000100000000000f424000000000000f424000004e94914f000000000000000f42400180000000000000000001000b646179206365696c696e6700000003000000010000000c19096d2702ef8cc0000000000001869d0000000000000000190967881e3b24c000000000000001ea000000000000000019096d2702ef8cc0000000000001869d0000000000000000190967881e3b24c000000000000f4236000000000000000000000001000000000000000a');

INSERT INTO public.scheduled_tasks (task_name, task_instance, task_data, execution_time, picked, picked_by, last_success, last_failure, consecutive_failures, last_heartbeat, version, priority) VALUES ('expire-conversations', 'recurring', NULL, '2027-01-08 11:45:41.065635+00', false, NULL, '2027-01-08 11:35:41.065635+00', NULL, 0, NULL, 3, NULL);
INSERT INTO public.scheduled_tasks (task_name, task_instance, task_data, execution_time, picked, picked_by, last_success, last_failure, consecutive_failures, last_heartbeat, version, priority) VALUES ('expire-proposals', 'recurring', NULL, '2027-01-08 11:50:41.070722+00', false, NULL, '2027-01-08 11:35:41.070722+00', NULL, 0, NULL, 3, NULL);
INSERT INTO public.scheduled_tasks (task_name, task_instance, task_data, execution_time, picked, picked_by, last_success, last_failure, consecutive_failures, last_heartbeat, version, priority) VALUES ('check-verified-queries', 'recurring', NULL, '2027-01-08 11:50:41.074761+00', false, NULL, '2027-01-08 11:35:41.074761+00', NULL, 0, NULL, 3, NULL);
INSERT INTO public.scheduled_tasks (task_name, task_instance, task_data, execution_time, picked, picked_by, last_success, last_failure, consecutive_failures, last_heartbeat, version, priority) VALUES ('report', '053eaa9e-5b7b-4595-99f3-7034bf5961bb', NULL, '2027-01-08 11:35:49.252855+00', false, NULL, NULL, NULL, 0, NULL, 1, NULL);
INSERT INTO public.scheduled_tasks (task_name, task_instance, task_data, execution_time, picked, picked_by, last_success, last_failure, consecutive_failures, last_heartbeat, version, priority) VALUES ('queue-reports', 'recurring', NULL, '2027-01-08 11:35:49.755007+00', false, NULL, '2027-01-08 11:35:49.255007+00', NULL, 0, NULL, 21, NULL);
INSERT INTO public.scheduled_tasks (task_name, task_instance, task_data, execution_time, picked, picked_by, last_success, last_failure, consecutive_failures, last_heartbeat, version, priority) VALUES ('inbox', '31', NULL, '2027-01-08 11:35:49.2701+00', false, NULL, NULL, NULL, 0, NULL, 1, NULL);

INSERT INTO public.schedules (id, workspace, owner, number, body, due_at, failures, failed_run, last_result) VALUES ('39f85983-0410-44e0-af8d-77a04c71015e', 'SLACK:T1000000002', 'U1000000013', 1, '{"owner":"U1000000013","place":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408147.409000","route":"no-replies"},"database":"shop","question":"Revenue last week","followUp":false,"query":{"sql":"SELECT sum(amount) AS revenue\nFROM orders\nWHERE placed_on >= date_trunc(''week'', CURRENT_DATE)::date - 7\n  AND placed_on < date_trunc(''week'', CURRENT_DATE)::date","draftedSql":"SELECT sum(amount) AS revenue\nFROM orders\nWHERE placed_on >= date_trunc(''week'', CURRENT_DATE)::date - 7\n  AND placed_on < date_trunc(''week'', CURRENT_DATE)::date","title":"","language":"en","columns":[]},"days":{"kind":"of_week","days":["MONDAY"]},"time":"09:00","zone":"America/New_York"}', '2027-03-08 14:00:00+00', 0, NULL, '');
INSERT INTO public.schedules (id, workspace, owner, number, body, due_at, failures, failed_run, last_result) VALUES ('053eaa9e-5b7b-4595-99f3-7034bf5961bb', 'SLACK:T1000000002', 'U1000000013', 2, '{"owner":"U1000000013","place":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408147.661000","route":"no-replies"},"database":"shop","question":"What was the smallest order?","followUp":false,"query":{"sql":"SELECT min(amount) AS smallest\nFROM orders","draftedSql":"SELECT min(amount) AS smallest\nFROM orders","title":"","language":"en","columns":[]},"days":{"kind":"of_week","days":["MONDAY","TUESDAY","WEDNESDAY","THURSDAY","FRIDAY","SATURDAY","SUNDAY"]},"time":"12:00","zone":"America/New_York"}', '2027-03-03 17:00:00+00', 0, NULL, '');

INSERT INTO public.slack_installations (workspace, bot_user, organisation, sealed_token, installed_at) VALUES ('SLACK:T1000000006', 'U1000000007', 'E1000000005', 'b0W5Sd0ZzCM+EJVzNT6rDgJGTUF1c1ez9Gy1ls0zHH/Fe/cgt8rcqJp4j5wKDvSk8ofZQA==', '2027-01-08 11:35:42.027296+00');

INSERT INTO public.teams_channels (workspace, channel, name, porous) VALUES ('TEAMS:4bf0cae2-0492-470b-8e74-4a2a666e5e93', '19:1700000000001@thread.tacv2', 'Company › general', false);

INSERT INTO public.teams_people (workspace, person, teams_id, name, email, time_zone) VALUES ('TEAMS:4bf0cae2-0492-470b-8e74-4a2a666e5e93', '771cd0d5-c6fc-477b-8c07-d7935434f73a', '29:771cd0d5c6fc477b8c07d7935434f73a', 'Tara', 'tara@example.com', 'Z');

INSERT INTO public.turns (id, "position", workspace, asked_in, shown_in, database_id, sql, body, asked_at) OVERRIDING SYSTEM VALUE VALUES ('377e51fa-59c6-4510-be85-02bacc334914', 1, 'TEAMS:4bf0cae2-0492-470b-8e74-4a2a666e5e93', '19:1700000000001@thread.tacv2 1700000000002', '19:1700000000001@thread.tacv2 1700000000002', 'shop', 'SELECT sum(amount) AS total
FROM orders', '{"id":"377e51fa-59c6-4510-be85-02bacc334914","asker":"771cd0d5-c6fc-477b-8c07-d7935434f73a","askedIn":{"workspace":"TEAMS:4bf0cae2-0492-470b-8e74-4a2a666e5e93","direct":false,"channel":"19:1700000000001@thread.tacv2","thread":"1700000000002","route":"http://127.0.0.1:39631/amer"},"shownIn":{"workspace":"TEAMS:4bf0cae2-0492-470b-8e74-4a2a666e5e93","direct":false,"channel":"19:1700000000001@thread.tacv2","thread":"1700000000002","route":"http://127.0.0.1:39631/amer"},"source":"1700000000002","question":"What is the total?","followUp":false,"askedAt":"2027-03-03T15:00:04.210425815Z","ending":{"kind":"answered","database":"shop","query":{"sql":"SELECT sum(amount) AS total\nFROM orders","draftedSql":"SELECT sum(amount) AS total\nFROM orders","title":"","language":"en","columns":[]},"plan":{"tables":[],"metrics":[],"filters":[],"assumptions":[]},"trace":{"steps":[{"name":"screen","status":"ok","attempt":1,"started":"2027-01-08T11:35:42.823605040Z","millis":1.84},{"name":"profile","status":"ok","attempt":1,"started":"2027-01-08T11:35:42.826313118Z","millis":10.42},{"name":"retrieve","status":"ok","attempt":1,"started":"2027-01-08T11:35:42.837029323Z","millis":5.89},{"name":"draft","status":"ok","attempt":1,"started":"2027-01-08T11:35:42.856449689Z","millis":378.73},{"name":"guard","status":"ok","attempt":1,"started":"2027-01-08T11:35:43.239711926Z","millis":61.19},{"name":"values","status":"ok","attempt":1,"started":"2027-01-08T11:35:43.301418514Z","millis":9.59},{"name":"execute","status":"ok","attempt":1,"started":"2027-01-08T11:35:43.314737569Z","millis":23.26},{"name":"check","status":"ok","attempt":1,"started":"2027-01-08T11:35:43.338714980Z","millis":66.24},{"name":"present","status":"ok","attempt":1,"started":"2027-01-08T11:35:43.406342771Z","millis":86.64}],"attempts":[{"number":1,"sql":"SELECT sum(amount) AS total FROM orders"}],"modelCalls":1,"inputTokens":100,"cachedTokens":60,"outputTokens":20}}}', '2027-03-03 15:00:04.210426+00');
INSERT INTO public.turns (id, "position", workspace, asked_in, shown_in, database_id, sql, body, asked_at) OVERRIDING SYSTEM VALUE VALUES ('22386e87-9c08-43f8-9240-70b1c128f143', 2, 'SLACK:T1000000002', 'C1000000016 1799408146.112000', 'C1000000016 1799408146.112000', 'b45c2c57-927f-4785-bf16-3f8580852d04', 'SELECT sum(cost) AS total
FROM salaries', '{"id":"22386e87-9c08-43f8-9240-70b1c128f143","asker":"U1000000008","askedIn":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000016","thread":"1799408146.112000","route":"no-replies"},"shownIn":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000016","thread":"1799408146.112000","route":"no-replies"},"source":"1799408146.112000","question":"What is the payroll cost?","followUp":false,"askedAt":"2027-03-03T15:16:00.066673832Z[UTC]","ending":{"kind":"answered","database":"b45c2c57-927f-4785-bf16-3f8580852d04","query":{"sql":"SELECT sum(cost) AS total\nFROM salaries","draftedSql":"SELECT sum(cost) AS total\nFROM salaries","title":"","language":"en","columns":[]},"plan":{"tables":[],"metrics":[],"filters":[],"assumptions":[]},"trace":{"steps":[{"name":"screen","status":"ok","attempt":1,"started":"2027-01-08T11:35:46.179519564Z","millis":0.12},{"name":"profile","status":"ok","attempt":1,"started":"2027-01-08T11:35:46.179659536Z","millis":0.43},{"name":"retrieve","status":"ok","attempt":1,"started":"2027-01-08T11:35:46.180095223Z","millis":0.18},{"name":"draft","status":"ok","attempt":1,"started":"2027-01-08T11:35:46.180483872Z","millis":15.16},{"name":"guard","status":"ok","attempt":1,"started":"2027-01-08T11:35:46.195748155Z","millis":0.63},{"name":"values","status":"ok","attempt":1,"started":"2027-01-08T11:35:46.196386191Z","millis":0.12},{"name":"execute","status":"ok","attempt":1,"started":"2027-01-08T11:35:46.196570537Z","millis":3.9},{"name":"check","status":"ok","attempt":1,"started":"2027-01-08T11:35:46.200477172Z","millis":6.12},{"name":"present","status":"ok","attempt":1,"started":"2027-01-08T11:35:46.206635029Z","millis":1.69}],"attempts":[{"number":1,"sql":"SELECT sum(cost) AS total FROM salaries"}],"modelCalls":1,"inputTokens":100,"cachedTokens":60,"outputTokens":20}}}', '2027-03-03 15:16:00.066674+00');
INSERT INTO public.turns (id, "position", workspace, asked_in, shown_in, database_id, sql, body, asked_at) OVERRIDING SYSTEM VALUE VALUES ('f358dbdc-7f74-4934-a98d-7afca12d9d73', 3, 'SLACK:T1000000002', 'C1000000015 1799408146.431000', 'C1000000015 1799408146.431000', 'shop', 'SELECT count(*) AS orders
FROM orders', '{"id":"f358dbdc-7f74-4934-a98d-7afca12d9d73","asker":"U1000000009","askedIn":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408146.431000","route":"no-replies"},"shownIn":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408146.431000","route":"no-replies"},"source":"1799408146.431000","question":"How many orders are there?","followUp":false,"askedAt":"2027-03-03T15:20:00.063283836Z[UTC]","ending":{"kind":"answered","database":"shop","query":{"sql":"SELECT count(*) AS orders\nFROM orders","draftedSql":"SELECT count(*) AS orders\nFROM orders","title":"","language":"en","columns":[]},"plan":{"tables":[],"metrics":[],"filters":[],"assumptions":[]},"trace":{"steps":[{"name":"screen","status":"ok","attempt":1,"started":"2027-01-08T11:35:46.495285727Z","millis":0.08},{"name":"profile","status":"ok","attempt":1,"started":"2027-01-08T11:35:46.495389131Z","millis":11.43},{"name":"retrieve","status":"ok","attempt":1,"started":"2027-01-08T11:35:46.506824083Z","millis":0.49},{"name":"draft","status":"ok","attempt":1,"started":"2027-01-08T11:35:46.507727267Z","millis":9.0},{"name":"guard","status":"ok","attempt":1,"started":"2027-01-08T11:35:46.516811701Z","millis":8.33},{"name":"values","status":"ok","attempt":1,"started":"2027-01-08T11:35:46.525156168Z","millis":0.15},{"name":"execute","status":"ok","attempt":1,"started":"2027-01-08T11:35:46.525363577Z","millis":7.78},{"name":"check","status":"ok","attempt":1,"started":"2027-01-08T11:35:46.533160577Z","millis":15.4},{"name":"present","status":"ok","attempt":1,"started":"2027-01-08T11:35:46.548609867Z","millis":13.43}],"attempts":[{"number":1,"sql":"SELECT count(*) AS orders FROM orders"}],"modelCalls":1,"inputTokens":100,"cachedTokens":60,"outputTokens":20}}}', '2027-03-03 15:20:00.063284+00');
INSERT INTO public.turns (id, "position", workspace, asked_in, shown_in, database_id, sql, body, asked_at) OVERRIDING SYSTEM VALUE VALUES ('633f2d2c-b62b-4f6b-b7e8-a364517cc3e9', 4, 'SLACK:T1000000002', 'C1000000015 1799408147.231000', 'C1000000015 1799408147.231000', 'shop', 'SELECT max(amount) AS largest
FROM orders', '{"id":"633f2d2c-b62b-4f6b-b7e8-a364517cc3e9","asker":"U1000000009","askedIn":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408147.231000","route":"no-replies"},"shownIn":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408147.231000","route":"no-replies"},"source":"1799408147.231000","question":"What was the largest order?","followUp":false,"askedAt":"2027-03-03T15:30:00.041272140Z[UTC]","ending":{"kind":"answered","database":"shop","query":{"sql":"SELECT max(amount) AS largest\nFROM orders","draftedSql":"SELECT max(amount) AS largest\nFROM orders","title":"","language":"en","columns":[]},"plan":{"tables":[],"metrics":[],"filters":[],"assumptions":[]},"trace":{"steps":[{"name":"screen","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.273192395Z","millis":0.14},{"name":"profile","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.273364207Z","millis":3.06},{"name":"retrieve","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.276428072Z","millis":2.54},{"name":"draft","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.279270783Z","millis":12.92},{"name":"guard","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.292340991Z","millis":0.77},{"name":"values","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.293129339Z","millis":0.12},{"name":"execute","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.293316811Z","millis":13.48},{"name":"check","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.306807267Z","millis":1.05},{"name":"present","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.307896650Z","millis":2.27}],"attempts":[{"number":1,"sql":"SELECT max(amount) AS largest FROM orders"}],"modelCalls":1,"inputTokens":100,"cachedTokens":60,"outputTokens":20}}}', '2027-03-03 15:30:00.041272+00');
INSERT INTO public.turns (id, "position", workspace, asked_in, shown_in, database_id, sql, body, asked_at) OVERRIDING SYSTEM VALUE VALUES ('155473e0-ea4e-4c3d-98db-357bb887b7d0', 5, 'SLACK:T1000000002', 'C1000000015 1799408147.409000', 'C1000000015 1799408147.409000', 'shop', 'SELECT sum(amount) AS revenue
FROM orders
WHERE placed_on >= date_trunc(''week'', CURRENT_DATE)::date - 7
  AND placed_on < date_trunc(''week'', CURRENT_DATE)::date', '{"id":"155473e0-ea4e-4c3d-98db-357bb887b7d0","asker":"U1000000013","askedIn":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408147.409000","route":"no-replies"},"shownIn":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408147.409000","route":"no-replies"},"source":"1799408147.409000","question":"Revenue last week","followUp":false,"askedAt":"2027-03-03T10:34:00.037195917-05:00[America/New_York]","ending":{"kind":"answered","database":"shop","query":{"sql":"SELECT sum(amount) AS revenue\nFROM orders\nWHERE placed_on >= date_trunc(''week'', CURRENT_DATE)::date - 7\n  AND placed_on < date_trunc(''week'', CURRENT_DATE)::date","draftedSql":"SELECT sum(amount) AS revenue\nFROM orders\nWHERE placed_on >= date_trunc(''week'', CURRENT_DATE)::date - 7\n  AND placed_on < date_trunc(''week'', CURRENT_DATE)::date","title":"","language":"en","columns":[]},"plan":{"tables":[],"metrics":[],"filters":[],"assumptions":[]},"trace":{"steps":[{"name":"screen","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.447386572Z","millis":0.12},{"name":"profile","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.447527516Z","millis":3.95},{"name":"retrieve","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.451485809Z","millis":0.18},{"name":"draft","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.451818703Z","millis":8.42},{"name":"guard","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.460353156Z","millis":9.67},{"name":"values","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.470041804Z","millis":4.96},{"name":"execute","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.475153439Z","millis":8.73},{"name":"check","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.483899549Z","millis":38.58},{"name":"present","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.522529585Z","millis":9.97}],"attempts":[{"number":1,"sql":"SELECT sum(amount) AS revenue FROM orders WHERE placed_on >= date_trunc(''week'', CURRENT_DATE)::date - 7 AND placed_on < date_trunc(''week'', CURRENT_DATE)::date"}],"modelCalls":1,"inputTokens":100,"cachedTokens":60,"outputTokens":20}}}', '2027-03-03 15:34:00.037196+00');
INSERT INTO public.turns (id, "position", workspace, asked_in, shown_in, database_id, sql, body, asked_at) OVERRIDING SYSTEM VALUE VALUES ('306df56c-c028-41c8-a8a9-5b9f9907a96c', 6, 'SLACK:T1000000002', 'C1000000015 1799408147.661000', 'C1000000015 1799408147.661000', 'shop', 'SELECT min(amount) AS smallest
FROM orders', '{"id":"306df56c-c028-41c8-a8a9-5b9f9907a96c","asker":"U1000000013","askedIn":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408147.661000","route":"no-replies"},"shownIn":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408147.661000","route":"no-replies"},"source":"1799408147.661000","question":"What was the smallest order?","followUp":false,"askedAt":"2027-03-03T10:38:00.036595631-05:00[America/New_York]","ending":{"kind":"answered","database":"shop","query":{"sql":"SELECT min(amount) AS smallest\nFROM orders","draftedSql":"SELECT min(amount) AS smallest\nFROM orders","title":"","language":"en","columns":[]},"plan":{"tables":[],"metrics":[],"filters":[],"assumptions":[]},"trace":{"steps":[{"name":"screen","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.698468494Z","millis":0.1},{"name":"profile","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.698593859Z","millis":7.74},{"name":"retrieve","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.706346166Z","millis":4.88},{"name":"draft","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.711683864Z","millis":5.09},{"name":"guard","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.716875109Z","millis":4.72},{"name":"values","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.721609086Z","millis":0.1},{"name":"execute","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.721757614Z","millis":8.69},{"name":"check","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.730456706Z","millis":0.8},{"name":"present","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.731286021Z","millis":1.38}],"attempts":[{"number":1,"sql":"SELECT min(amount) AS smallest FROM orders"}],"modelCalls":1,"inputTokens":100,"cachedTokens":60,"outputTokens":20}}}', '2027-03-03 15:38:00.036596+00');
INSERT INTO public.turns (id, "position", workspace, asked_in, shown_in, database_id, sql, body, asked_at) OVERRIDING SYSTEM VALUE VALUES ('6ac11094-7d22-4a41-9820-6f30125749a0', 7, 'SLACK:T1000000002', 'C1000000015 1799408147.833000', 'C1000000015 1799408147.833000', 'shop', 'SELECT sum(amount) AS revenue
FROM orders
WHERE placed_on >= ''2027-02-01'' AND placed_on < ''2027-03-01''', '{"id":"6ac11094-7d22-4a41-9820-6f30125749a0","asker":"U1000000013","askedIn":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408147.833000","route":"no-replies"},"shownIn":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408147.833000","route":"no-replies"},"source":"1799408147.833000","question":"Revenue in February","followUp":false,"askedAt":"2027-03-03T10:42:00.033950862-05:00[America/New_York]","ending":{"kind":"answered","database":"shop","query":{"sql":"SELECT sum(amount) AS revenue\nFROM orders\nWHERE placed_on >= ''2027-02-01'' AND placed_on < ''2027-03-01''","draftedSql":"SELECT sum(amount) AS revenue\nFROM orders\nWHERE placed_on >= ''2027-02-01'' AND placed_on < ''2027-03-01''","title":"","language":"en","columns":[]},"plan":{"tables":[],"metrics":[],"filters":[],"assumptions":[]},"trace":{"steps":[{"name":"screen","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.867249671Z","millis":0.08},{"name":"profile","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.867354768Z","millis":0.47},{"name":"retrieve","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.867833586Z","millis":0.19},{"name":"draft","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.868176629Z","millis":12.83},{"name":"guard","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.881147571Z","millis":1.15},{"name":"values","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.882308929Z","millis":1.8},{"name":"execute","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.884185768Z","millis":1.65},{"name":"check","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.885844709Z","millis":6.39},{"name":"present","status":"ok","attempt":1,"started":"2027-01-08T11:35:47.892272953Z","millis":2.18}],"attempts":[{"number":1,"sql":"SELECT sum(amount) AS revenue FROM orders WHERE placed_on >= ''2027-02-01'' AND placed_on < ''2027-03-01''"}],"modelCalls":1,"inputTokens":100,"cachedTokens":60,"outputTokens":20}}}', '2027-03-03 15:42:00.033951+00');
INSERT INTO public.turns (id, "position", workspace, asked_in, shown_in, database_id, sql, body, asked_at) OVERRIDING SYSTEM VALUE VALUES ('8b69722a-cbe3-4c8e-91f0-5c1b0e2a27f8', 8, 'SLACK:T1000000002', 'C1000000015 1799408148.016000', 'C1000000015 1799408148.016000', 'shop', NULL, '{"id":"8b69722a-cbe3-4c8e-91f0-5c1b0e2a27f8","asker":"U1000000009","askedIn":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408148.016000","route":"no-replies"},"shownIn":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408148.016000","route":"no-replies"},"source":"1799408148.016000","question":"How are we doing?","followUp":false,"askedAt":"2027-03-03T15:48:00.033959448Z[UTC]","ending":{"kind":"asked_back","database":"shop","question":"By amount, or by number of orders?","choices":[{"label":"By amount"},{"label":"By number"}]}}', '2027-03-03 15:48:00.033959+00');
INSERT INTO public.turns (id, "position", workspace, asked_in, shown_in, database_id, sql, body, asked_at) OVERRIDING SYSTEM VALUE VALUES ('6b5ca550-0343-415f-bfe2-fef7790a1d3a', 10, 'SLACK:T1000000002', 'C1000000015 1799408148.154001', 'C1000000015 1799408148.154001', 'shop', 'SELECT sum(amount) AS total
FROM orders', '{"id":"6b5ca550-0343-415f-bfe2-fef7790a1d3a","asker":"U1000000014","askedIn":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408148.154001","route":"no-replies"},"shownIn":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408148.154001","route":"no-replies"},"source":"1799408148.154001","question":"What is the total?","followUp":false,"askedAt":"2027-03-03T16:59:45.117965972Z[UTC]","ending":{"kind":"answered","database":"shop","query":{"sql":"SELECT sum(amount) AS total\nFROM orders","draftedSql":"SELECT sum(amount) AS total\nFROM orders","title":"","language":"en","columns":[]},"plan":{"tables":[],"metrics":[],"filters":[],"assumptions":[]},"trace":{"steps":[{"name":"screen","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.186887093Z","millis":0.11},{"name":"profile","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.187012669Z","millis":0.42},{"name":"retrieve","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.187441713Z","millis":0.15},{"name":"draft","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.187760161Z","millis":11.05},{"name":"guard","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.198906642Z","millis":0.61},{"name":"values","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.199532495Z","millis":0.08},{"name":"execute","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.199662429Z","millis":2.04},{"name":"check","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.201710589Z","millis":1.26},{"name":"present","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.203005828Z","millis":1.54}],"attempts":[{"number":1,"sql":"SELECT sum(amount) AS total FROM orders"}],"modelCalls":1,"inputTokens":100,"cachedTokens":60,"outputTokens":20}}}', '2027-03-03 16:59:45.117966+00');
INSERT INTO public.turns (id, "position", workspace, asked_in, shown_in, database_id, sql, body, asked_at) OVERRIDING SYSTEM VALUE VALUES ('c3f1f94e-c05f-43a6-bf07-473d84b4fc08', 11, 'SLACK:T1000000002', 'C1000000015 1799408148.235001', 'C1000000015 1799408148.235001', 'shop', 'SELECT sum(amount) AS total
FROM orders', '{"id":"c3f1f94e-c05f-43a6-bf07-473d84b4fc08","asker":"U1000000014","askedIn":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408148.235001","route":"no-replies"},"shownIn":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408148.235001","route":"no-replies"},"source":"1799408148.235001","question":"What is the total?","followUp":false,"askedAt":"2027-03-03T16:59:45.199537149Z[UTC]","ending":{"kind":"answered","database":"shop","query":{"sql":"SELECT sum(amount) AS total\nFROM orders","draftedSql":"SELECT sum(amount) AS total\nFROM orders","title":"","language":"en","columns":[]},"plan":{"tables":[],"metrics":[],"filters":[],"assumptions":[]},"trace":{"steps":[{"name":"screen","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.268449173Z","millis":0.07},{"name":"profile","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.268538931Z","millis":0.41},{"name":"retrieve","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.268957105Z","millis":0.16},{"name":"draft","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.269252129Z","millis":11.06},{"name":"guard","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.280423076Z","millis":0.64},{"name":"values","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.281079627Z","millis":0.09},{"name":"execute","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.281214790Z","millis":7.02},{"name":"check","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.288249682Z","millis":1.02},{"name":"present","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.289304459Z","millis":3.57}],"attempts":[{"number":1,"sql":"SELECT sum(amount) AS total FROM orders"}],"modelCalls":1,"inputTokens":100,"cachedTokens":60,"outputTokens":20}}}', '2027-03-03 16:59:45.199537+00');
INSERT INTO public.turns (id, "position", workspace, asked_in, shown_in, database_id, sql, body, asked_at) OVERRIDING SYSTEM VALUE VALUES ('c6b46d4c-8aa8-40fa-bb5d-a2f0fab770ee', 9, 'SLACK:T1000000002', 'C1000000015 1799408148.068000', 'C1000000015 1799408148.068000', 'shop', 'SELECT sum(amount) AS total
FROM orders', '{"id":"c6b46d4c-8aa8-40fa-bb5d-a2f0fab770ee","asker":"U1000000014","askedIn":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408148.068000","route":"no-replies"},"shownIn":{"workspace":"SLACK:T1000000002","direct":false,"channel":"C1000000015","thread":"1799408148.068000","route":"no-replies"},"source":"1799408148.068000","question":"What is the total?","followUp":false,"askedAt":"2027-03-03T16:59:45.036842725Z[UTC]","ending":{"kind":"answered","database":"shop","query":{"sql":"SELECT sum(amount) AS total\nFROM orders","draftedSql":"SELECT sum(amount) AS total\nFROM orders","title":"","language":"en","columns":[]},"plan":{"tables":[],"metrics":[],"filters":[],"assumptions":[]},"trace":{"steps":[{"name":"screen","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.105772172Z","millis":0.09},{"name":"profile","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.105877360Z","millis":0.46},{"name":"retrieve","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.106344445Z","millis":0.14},{"name":"draft","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.106647243Z","millis":9.77},{"name":"guard","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.116533682Z","millis":1.09},{"name":"values","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.117635047Z","millis":0.09},{"name":"execute","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.117781692Z","millis":1.74},{"name":"check","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.119530020Z","millis":1.86},{"name":"present","status":"ok","attempt":1,"started":"2027-01-08T11:35:48.121418992Z","millis":5.61}],"attempts":[{"number":1,"sql":"SELECT sum(amount) AS total FROM orders"}],"modelCalls":1,"inputTokens":100,"cachedTokens":60,"outputTokens":20}}}', '2027-03-03 16:59:45.036843+00');

INSERT INTO public.workspaces (id, setup, revision) OVERRIDING SYSTEM VALUE VALUES ('SLACK:T1000000006', NULL, 1);
INSERT INTO public.workspaces (id, setup, revision) OVERRIDING SYSTEM VALUE VALUES ('TEAMS:4bf0cae2-0492-470b-8e74-4a2a666e5e93', NULL, 2);
INSERT INTO public.workspaces (id, setup, revision) OVERRIDING SYSTEM VALUE VALUES ('SLACK:T1000000002', '{"admins": ["U1000000010"], "limits": {"userPerMinute": 3, "workspacePerDay": 500, "workspacePerMinute": 100000}, "databases": {"shop": {"rules": {"policy": {"sampling": "SAFE", "hideTables": ["suppliers"], "hideColumns": ["orders.margin"], "allowColumns": [], "allowFunctions": []}, "timeZone": "UTC", "fiscalYearStart": "FEBRUARY"}, "grants": null, "address": null}, "b45c2c57-927f-4785-bf16-3f8580852d04": {"rules": null, "grants": {"people": ["U1000000008"], "channels": ["C1000000016"], "restricted": true}, "address": {"host": "127.0.0.1", "name": "Payroll", "port": 43223, "user": "scratch_2_reader", "sslMode": "disable", "database": "scratch_2", "sealedPassword": "xpOGFSJHr68WLQscp7NnDeFsYX2Roa6kUrMS9ldOmE5jq+c/BPajKUIQhQ=="}}}, "defaultDatabase": "shop", "channelDatabases": {"C1000000016": "b45c2c57-927f-4785-bf16-3f8580852d04"}}', 60);

SELECT pg_catalog.setval('public.audit_log_id_seq', 26, true);

SELECT pg_catalog.setval('public.inbox_id_seq', 32, true);

SELECT pg_catalog.setval('public.knowledge_revision_seq', 4, true);

SELECT pg_catalog.setval('public.turns_position_seq', 11, true);

SELECT pg_catalog.setval('public.workspaces_revision_seq', 102, true);

ALTER TABLE ONLY public.admin_contacts
    ADD CONSTRAINT admin_contacts_pkey PRIMARY KEY (workspace, person);

ALTER TABLE ONLY public.audit_log
    ADD CONSTRAINT audit_log_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.conversations
    ADD CONSTRAINT conversations_pkey PRIMARY KEY (workspace, id);

ALTER TABLE ONLY public.corrections
    ADD CONSTRAINT corrections_pkey PRIMARY KEY (turn, sql_digest);

ALTER TABLE ONLY public.feedback
    ADD CONSTRAINT feedback_pkey PRIMARY KEY (turn, person);

ALTER TABLE ONLY public.flyway_schema_history
    ADD CONSTRAINT flyway_schema_history_pk PRIMARY KEY (installed_rank);

ALTER TABLE ONLY public.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.inbox
    ADD CONSTRAINT inbox_workspace_channel_delivery_overheard_key UNIQUE (workspace, channel, delivery, overheard);

ALTER TABLE ONLY public.knowledge
    ADD CONSTRAINT knowledge_pkey PRIMARY KEY (workspace, database_id);

ALTER TABLE ONLY public.proposals
    ADD CONSTRAINT proposals_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.rate_buckets
    ADD CONSTRAINT rate_buckets_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.scheduled_tasks
    ADD CONSTRAINT scheduled_tasks_pkey PRIMARY KEY (task_name, task_instance);

ALTER TABLE ONLY public.schedules
    ADD CONSTRAINT schedules_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.schedules
    ADD CONSTRAINT schedules_workspace_owner_number_key UNIQUE (workspace, owner, number);

ALTER TABLE ONLY public.slack_installations
    ADD CONSTRAINT slack_installations_pkey PRIMARY KEY (workspace);

ALTER TABLE ONLY public.teams_channels
    ADD CONSTRAINT teams_channels_pkey PRIMARY KEY (workspace, channel);

ALTER TABLE ONLY public.teams_file_parts
    ADD CONSTRAINT teams_file_parts_pkey PRIMARY KEY (file, start);

ALTER TABLE ONLY public.teams_files
    ADD CONSTRAINT teams_files_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.teams_people
    ADD CONSTRAINT teams_people_pkey PRIMARY KEY (workspace, person);

ALTER TABLE ONLY public.turns
    ADD CONSTRAINT turns_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.workspaces
    ADD CONSTRAINT workspaces_pkey PRIMARY KEY (id);

CREATE INDEX audit_log_at_idx ON public.audit_log USING btree (at) WHERE (kind <> 'CHANGE'::text);

CREATE INDEX audit_log_workspace_at_idx ON public.audit_log USING btree (workspace, at);

CREATE INDEX flyway_schema_history_s_idx ON public.flyway_schema_history USING btree (success);

CREATE INDEX inbox_received_at_idx ON public.inbox USING btree (received_at);

CREATE INDEX inbox_workspace_lane_id_idx ON public.inbox USING btree (workspace, lane, id) WHERE (job IS NOT NULL);

CREATE INDEX inbox_workspace_lane_idx ON public.inbox USING btree (workspace, lane);

CREATE INDEX proposals_workspace_database_id_idx ON public.proposals USING btree (workspace, database_id);

CREATE INDEX scheduled_tasks_execution_time_idx ON public.scheduled_tasks USING btree (execution_time);

CREATE INDEX schedules_due_at_idx ON public.schedules USING btree (due_at);

CREATE INDEX turns_asked_at_idx ON public.turns USING btree (asked_at);

CREATE INDEX turns_workspace_asked_in_position_idx ON public.turns USING btree (workspace, asked_in, "position");

CREATE INDEX turns_workspace_shown_in_position_idx ON public.turns USING btree (workspace, shown_in, "position");

ALTER TABLE ONLY public.admin_contacts
    ADD CONSTRAINT admin_contacts_workspace_fkey FOREIGN KEY (workspace) REFERENCES public.workspaces(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.audit_log
    ADD CONSTRAINT audit_log_workspace_fkey FOREIGN KEY (workspace) REFERENCES public.workspaces(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.conversations
    ADD CONSTRAINT conversations_workspace_fkey FOREIGN KEY (workspace) REFERENCES public.workspaces(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.corrections
    ADD CONSTRAINT corrections_turn_fkey FOREIGN KEY (turn) REFERENCES public.turns(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.feedback
    ADD CONSTRAINT feedback_turn_fkey FOREIGN KEY (turn) REFERENCES public.turns(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.inbox
    ADD CONSTRAINT inbox_workspace_fkey FOREIGN KEY (workspace) REFERENCES public.workspaces(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.knowledge
    ADD CONSTRAINT knowledge_workspace_fkey FOREIGN KEY (workspace) REFERENCES public.workspaces(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.proposals
    ADD CONSTRAINT proposals_workspace_fkey FOREIGN KEY (workspace) REFERENCES public.workspaces(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.schedules
    ADD CONSTRAINT schedules_workspace_fkey FOREIGN KEY (workspace) REFERENCES public.workspaces(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.slack_installations
    ADD CONSTRAINT slack_installations_workspace_fkey FOREIGN KEY (workspace) REFERENCES public.workspaces(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.teams_channels
    ADD CONSTRAINT teams_channels_workspace_fkey FOREIGN KEY (workspace) REFERENCES public.workspaces(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.teams_file_parts
    ADD CONSTRAINT teams_file_parts_file_fkey FOREIGN KEY (file) REFERENCES public.teams_files(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.teams_files
    ADD CONSTRAINT teams_files_workspace_fkey FOREIGN KEY (workspace) REFERENCES public.workspaces(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.teams_people
    ADD CONSTRAINT teams_people_workspace_fkey FOREIGN KEY (workspace) REFERENCES public.workspaces(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.turns
    ADD CONSTRAINT turns_workspace_fkey FOREIGN KEY (workspace) REFERENCES public.workspaces(id) ON DELETE CASCADE;
