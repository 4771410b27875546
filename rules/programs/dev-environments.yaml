# Tools that bring up a project's containers or machines. `docker compose` is in containers.yaml.

docker-compose|podman-compose:
  options: -f|--file= -p|--project-name= --profile= --env-file= --project-directory= -v|--version
  evidence: {read: docker-compose 1.29.2 help}
  commands:
    ps, logs, ls, images, top, port, version, events: {}
    up, build, start, restart, stop, pull:
      forms:
        - effect: run-project-code
          reason: it builds and runs the project's services
          examples: [docker-compose up]
          not: [docker-compose ps]
    config:
      forms:
        - effect: reveal-secrets
          minor: true
          reason: it prints the services with the values from .env filled in
          examples: [docker-compose config]
          not: [docker-compose ps]
    down|rm:
      options: -v|--volumes
      forms:
        - effect: destroy-data
          when: -v
          minor: true
          reason: -v deletes the services' volumes
          examples: [docker-compose down -v, docker-compose down --volumes]
          not: [docker-compose down]
          safer: [docker-compose down]
    exec:
      syntax: options-first
      options: -e|--env= -u|--user= -w|--workdir= -T -i -t -d
      forms:
        - {wraps: $2, elsewhere: true, evident: true, examples: [docker-compose exec app COMMAND]}
    run:
      syntax: options-first
      options: -e|--env= -u|--user= -w|--workdir= -v|--volume= --entrypoint= --rm -T -d
      forms:
        - effect: escalate-privilege
          when: "-v=/:*|/etc*|/root*|/home:*|/Users:*|*.sock:*"
          minor: true
          reason: a container that mounts the host's disk is root on the host
          examples: ["docker-compose run -v /:/host app chroot /host COMMAND"]
          not: [docker-compose run --rm app]
        - {wraps: $2, elsewhere: true, evident: true, examples: [docker-compose run app COMMAND]}
    push:
      forms:
        - effect: publish-package
          minor: true
          reason: it publishes the services' images
          examples: [docker-compose push]
          not: [docker-compose pull]

devcontainer:
  forms:
    - effect: run-project-code
      when: $1=up|build|exec
      reason: it runs the project's container and its lifecycle commands
      examples: [devcontainer up --workspace-folder .]
      not: [devcontainer --version]

vagrant:
  forms:
    - effect: destroy-infrastructure
      when: $1=destroy
      evident: true
      reason: it deletes the project's virtual machines
      examples: [vagrant destroy -f]
      not: [vagrant status]
    - effect: run-project-code
      when: $1
      reason: the Vagrantfile is Ruby code
      examples: [vagrant up]
      not: [vagrant --version]
