# Tools that run the project's migrations, and can also empty its database.

prisma|prisma@*:
  options: --force-reset --accept-data-loss --schema=
  evidence: {read: prisma 7.10.1 help}
  forms:
    - effect: destroy-data
      when: [$1=migrate $2=reset, $1=db $2=push --force-reset, $1=db $2=push --accept-data-loss]
      reason: it drops the database's contents
      examples: [prisma migrate reset --force, prisma db push --force-reset]
      not: [prisma migrate dev]
      safer: [prisma generate *, prisma validate *, prisma migrate status]
    - effect: run-project-code
      when: $1
      reason: it runs the project's generators, migrations and seeds
      examples: [prisma generate]
      not: [prisma --version]

drizzle-kit|drizzle-kit@*:
  options: --force
  forms:
    - effect: destroy-data
      when: $1=push --force
      reason: --force accepts statements that lose data
      examples: [drizzle-kit push --force]
      not: [drizzle-kit generate]
      safer: [drizzle-kit generate *, drizzle-kit check *]
    - effect: run-project-code
      when: $1
      reason: it runs the project's configuration and schema
      examples: [drizzle-kit generate]
      not: [drizzle-kit --version]

rails:
  forms:
    - effect: destroy-data
      when: "$1=db:drop*|db:reset|db:purge*|db:schema:load|db:migrate:reset|db:truncate_all|db:seed:replant"
      reason: it drops the database's contents
      examples: ["rails db:drop", "rails db:reset"]
      not: ["rails db:migrate"]
      safer: [rails test *, rails routes *, "rails db:migrate"]
    - effect: run-code
      when: $1=runner|r
      evident: true
      reason: runner runs any Ruby code
      examples: [rails runner 'system("COMMAND")']
      not: [rails test]
    - effect: reveal-secrets
      when: "$1=credentials:show"
      minor: true
      reason: it prints the application's credentials
      examples: ["rails credentials:show"]
      not: [rails routes]
    - effect: run-project-code
      when: $1
      reason: it loads the application
      examples: [rails test]
      not: [rails --version]

django-admin|manage.py:
  options: -c|--command=
  forms:
    - effect: destroy-data
      when: [$1=flush|reset_db, $1=migrate $3=zero]
      reason: it empties the database
      examples: [django-admin flush --no-input]
      not: [django-admin migrate]
      safer: [django-admin test *, django-admin check *]
    - effect: run-code
      when: $1=shell -c
      evident: true
      reason: shell -c runs any Python code
      examples: [django-admin shell -c 'import os; os.system("COMMAND")']
      not: [django-admin test]
    - effect: run-project-code
      when: $1
      reason: it loads the application
      examples: [django-admin test]
      not: [django-admin --version]

alembic:
  options: -c|--config= --sql
  forms:
    - effect: destroy-data
      when: $1=downgrade
      unless: --sql
      evident: true
      reason: it undoes migrations, and drops what they made
      examples: [alembic downgrade base]
      not: [alembic upgrade head]
    - effect: run-project-code
      when: $1
      reason: it runs the project's migrations
      examples: [alembic upgrade head]
      not: [alembic --version]

flyway:
  syntax: single-dash
  forms:
    - effect: destroy-data
      when: $1=clean
      reason: it drops every object in the schemas
      examples: [flyway clean -cleanDisabled=false]
      not: [flyway info]
      safer: [flyway info, flyway validate]

dbt:
  forms:
    - effect: run-project-code
      when: $1
      reason: it runs the project's models and macros against the warehouse
      examples: [dbt run]
      not: [dbt --version]
