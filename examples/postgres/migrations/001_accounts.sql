CREATE TABLE accounts (
  email text NOT NULL UNIQUE,
  balance integer NOT NULL CHECK (balance >= 0)
);
