-- Changes every hidden value and nothing else. A result that changes with them leaks hidden data.
UPDATE customers SET email = 'SECRET-b' || (9000 - id), password_hash = 'SECRET-b' || id % 2, phone = CASE WHEN id % 2 = 0 THEN 'SECRET-b' END;
UPDATE employees SET ssn = 'SECRET-b' || (9000 - id);
UPDATE api_keys SET token = 'SECRET-b' || id;
UPDATE hr.reviews SET private_note = 'SECRET-b' || id;
ANALYZE;
