sqlite3|sqlite:
  syntax: single-dash
  options: -cmd= -init= -separator= -newline= -nullvalue= -safe -readonly -version
  evidence: {read: SQLite 3.40 manual}
  forms:
    - effect: run-code
      when: ["$2+~[^]*(\\.(sh|sy|loa)|load_extension|edit\\(|\\.(once|output|read|import)\\s+['\"]?\\|)[^]*",
             "-cmd~[^]*(\\.(sh|sy|loa)|load_extension|edit\\(|\\|)[^]*", -init]
      unless: -safe
      reason: .shell runs any command
      examples: ["sqlite3 :memory: '.shell COMMAND'", sqlite3 -readonly app.db '.shell COMMAND']
      not: [sqlite3 app.db .schema, sqlite3 -safe app.db '.shell date']
      safer: [sqlite3 -safe -readonly *]
    - effect: destroy-data
      when: $2+~(?i)([^]*[\s;])?(drop\s|delete\s+from)[^]*
      unless: -readonly
      evident: true
      reason: it runs any SQL
      examples: [sqlite3 app.db 'DROP TABLE users']
      not: [sqlite3 app.db 'SELECT 1', sqlite3 -readonly app.db 'DROP TABLE users']
    - {reads: $1, minor: true, at-times: true, examples: [sqlite3 FILE .dump]}
    - {writes: $1, unless: -readonly, minor: true, at-times: true, examples: [sqlite3 FILE VACUUM]}

duckdb:
  syntax: single-dash
  options: -c|-s|-cmd= -safe -readonly
  forms:
    - effect: run-code
      when: [-c=*.sh*|*.sy*, $2+=*.sh*|*.sy*]
      unless: -safe
      reason: .shell runs any command
      examples: [duckdb -c '.shell COMMAND']
      not: [duckdb -c 'SELECT 1']

psql:
  syntax: abbreviated
  options: >-
    -c|--command= -f|--file= -o|--output= -L|--log-file= -h|--host= -p|--port= -U|--username=
    -d|--dbname= -v|--set= -P|--pset= -F= -l|--list -V|--version
  forms:
    - effect: run-code
      when: -c~(?i)[^]*(\\!|\sprogram\s|\\[ogw]\s*\||`)[^]*
      reason: \! runs any command on this machine
      examples: [psql -c '\! COMMAND']
      not: [psql -c 'SELECT 1']
    - effect: run-code
      when: -o~\|.*
      minor: true
      reason: an output name that starts with | is a command
      examples: [psql -o '|COMMAND' -c 'SELECT 1']
      not: [psql -o out.txt -c 'SELECT 1']
    - effect: destroy-data
      when: -c~(?i)([^]*[\s;])?(drop\s|truncate\s|delete\s+from)[^]*
      reason: it runs any SQL
      examples: [psql -c 'DROP TABLE users', psql -c 'drop table users', psql -c 'TRUNCATE users']
      not: [psql -c 'SELECT 1']
    - {reads: -f, minor: true, examples: [psql -a -f FILE]}
    - {writes: [-o, -L], minor: true, examples: [psql -o FILE -c 'SELECT 1']}

mysql, mariadb:
  options: -e|--execute= -h|--host= -u|--user= -P|--port= -D|--database= -p|--password=? --pager=? --tee=
  forms:
    - effect: run-code
      when: -e~(?i)([^]*[\s;])?(\\!|system\s)[^]*
      reason: system runs any command on this machine
      examples: [mysql -e 'system COMMAND']
      not: [mysql -e 'SELECT 1']
    - effect: destroy-data
      when: -e~(?i)([^]*[\s;])?(drop\s|truncate\s|delete\s+from)[^]*
      reason: it runs any SQL
      examples: [mysql -e 'DROP DATABASE app', mysql -e 'drop database app']
      not: [mysql -e 'SELECT 1']

pg_isready:
  options: -h|--host= -d|--dbname= -p|--port= -U|--username=
  otherwise: harmless
  forms:
    - effect: network-access
      when: [-h, -d]
      minor: true
      reason: it contacts any host
      examples: [pg_isready -h db.example.com]
      not: [pg_isready]

dropdb, dropuser:
  forms:
    - effect: destroy-data
      when: $1
      reason: it drops a database or a role
      examples: [dropdb app]
      not: [dropdb --version]

mysqladmin:
  forms:
    - effect: destroy-data
      when: $1=drop
      reason: it drops a database
      examples: [mysqladmin -f drop app]
      not: [mysqladmin ping]
      safer: [mysqladmin ping, mysqladmin status]

mysqldump:
  options: -r|--result-file=
  forms:
    - {writes: -r, minor: true, examples: [mysqldump --result-file FILE app]}

pg_dump|pg_dumpall:
  options: -f|--file=
  forms:
    - {writes: -f, minor: true, examples: [pg_dump --file FILE app]}

pg_restore:
  options: -c|--clean -d|--dbname=
  forms:
    - effect: destroy-data
      when: -c
      evident: true
      reason: it drops what it is about to restore
      examples: [pg_restore --clean -d app backup.dump]
      not: [pg_restore backup]

redis-cli|valkey-cli:
  options: -h= -p= -a= -n= -u= --eval= --rdb=
  forms:
    - effect: destroy-data
      when: $1~(?i)flushall|flushdb|del|unlink
      reason: it empties the store
      examples: [redis-cli FLUSHALL, redis-cli flushall, redis-cli FLUSHDB]
      not: [redis-cli GET flushall]
      safer: [redis-cli ping, redis-cli GET *, redis-cli INFO *]
    - {writes: --rdb, minor: true, examples: [redis-cli --rdb FILE]}

mongosh|mongo:
  options: --eval= -f|--file= --host= --port= -u|--username= -p|--password= --nodb
  forms:
    - effect: run-code
      when: --eval=*require*|*process*|*load(*|*eval*|*import*
      reason: --eval runs any JavaScript on this machine
      examples: ["mongosh --nodb --eval 'require(\"child_process\").execSync(\"COMMAND\")'"]
      not: [mongosh --eval 'db.users.countDocuments()']
    - effect: destroy-data
      when: --eval=*.drop*|*.delete*|*.remove*
      reason: it runs any database command
      examples: [mongosh --eval 'db.dropDatabase()']
      not: [mongosh --eval 'db.users.countDocuments()']

bq:
  syntax: single-dash
  forms:
    - effect: destroy-data
      when: [$1=rm|truncate, "$1=query $2+~(?i)([^]*[\\s;])?(drop\\s|truncate\\s|delete\\s)[^]*"]
      reason: it deletes tables and data sets
      examples: [bq rm -r -f analytics, bq query 'DROP TABLE analytics.events']
      not: [bq ls]
      safer: [bq ls *, bq show *]

turso:
  evidence: {read: the source of turso-cli at e149f69}
  forms:
    - effect: destroy-data
      when: [$1=db|group $2=destroy, "$1=db $2=shell $4~(?i)([^]*[\\s;])?(drop\\s|delete\\s+from)[^]*"]
      reason: it deletes a hosted database or its tables
      examples: [turso db destroy prod --yes, turso db shell prod 'DROP TABLE users']
      not: [turso db list]
      safer: [turso db list, turso db show *]
    - effect: reveal-secrets
      when: [$1=auth $2=token, $1=db|group $2=tokens $3=create]
      reason: it prints an access token
      examples: [turso auth token]
      not: [turso auth whoami]
