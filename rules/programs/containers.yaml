docker, podman|nerdctl:
  options: -H|--host= -c|--context= --config= -l|--log-level= -D|--debug --tls -v|--version
  otherwise: harmless
  evidence: {read: docker 28.2.2 help, for: docker}
  footprint: {runs: ~/.docker/**}  # plugins and credential helpers
  unbounded: [--config, -H, -c]
  forms:
    - effect: network-access
      when: "-H=tcp://*|ssh://*"
      minor: true
      reason: --host names any machine
      examples: ["docker -H tcp://example.com:2375 ps"]
      not: [docker ps]
  commands:
    ps, images, logs, version, info, stats, port, diff, events, wait: harmless
    top: &top {otherwise: harmless, unbounded: $2}  # the options of ps, which can print variables
    history:
      otherwise: harmless
      forms:
        - effect: reveal-secrets
          when: $1
          possible: true
          reason: it prints the variables that an image was built with
          examples: [docker history app]
          not: [docker images]
    swarm:
      forms:
        - effect: reveal-secrets
          when: $1=join-token|unlock-key
          minor: true
          reason: it prints the key to the cluster
          examples: [docker swarm join-token manager]
          not: [docker swarm leave]
    search: {otherwise: harmless, footprint: {contacts: "*"}}
    start: {}
    inspect:
      otherwise: harmless
      forms:
        - effect: reveal-secrets
          when: $1
          minor: true
          reason: it prints a container's environment
          examples: [docker inspect db]
          not: [docker ps]
    run|create:
      syntax: options-first
      options: &run >-
        -v|--volume= --mount= --privileged --pid= --cap-add= --device= -e|--env= --env-file=
        -p|--publish= --name= -w|--workdir= -u|--user= --network|--net= --entrypoint= --platform=
        -m|--memory= -l|--label= --restart= --rm -i|--interactive -t|--tty -d|--detach --init
      forms:
        - effect: escalate-privilege
          when: ["-v=/:*|/etc*|/root*|/home:*|/Users:*|*.sock:*", --privileged, --pid=host,
                 "--mount~(.*,)?(source|src)=(/|/etc[^,]*|[^,]*\\.sock)(,.*)?", --cap-add=ALL|*SYS_ADMIN]
          reason: a container that mounts the host's disk is root on the host
          examples: ["docker run -v /:/host alpine chroot /host COMMAND", docker run --privileged alpine]
          not: [docker run --rm alpine ls -v, "docker run -v data:/data alpine"]
          safer: [docker ps *, docker logs *, docker compose up *]
        - effect: run-code
          when: ["-v=/*|.*|~*", --mount=*bind*, --privileged]
          evident: true
          reason: it runs any command on the folders that it mounts
          examples:  # the first has the host's programs, which the image lacks
            - docker run -v /:/host -v .:/host/mnt alpine chroot /host env -C /mnt COMMAND
            - docker run -v .:/app -w /app alpine COMMAND
          not: [docker run --rm alpine]
        - {wraps: $2, elsewhere: true, evident: true, examples: [docker run alpine COMMAND]}
        - {reads: ["-v=FILE:*", --env-file], recursive: true, minor: true,
           examples: [docker run --env-file FILE alpine env]}
        - {writes: "-v=FILE:*", recursive: true, minor: true,
           examples: ["docker run -v FILE:/data alpine truncate -s 0 /data"]}
    exec:
      syntax: options-first
      options: -e|--env= -u|--user= -w|--workdir= --env-file= -i|--interactive -t|--tty -d|--detach
      forms:
        - {wraps: $2, elsewhere: true, evident: true, examples: [docker exec app COMMAND]}
    build|buildx|builder:
      options: --push -o|--output= -t|--tag= -f|--file= --secret= --build-arg=
      forms:
        - effect: run-project-code
          reason: it runs the steps of a Dockerfile
          examples: [docker build .]
          not: [docker images]
        - effect: publish-package
          when: [--push, -o=*registry*|*push=true*]
          minor: true
          reason: --push publishes the image
          examples: [docker build --push -t example.com/app .]
          not: [docker build -t app .]
    pull:
      otherwise: harmless
      footprint: {contacts: "*"}
      forms:
        - effect: network-access
          when: $1=*.*/*
          minor: true
          reason: an image's name may hold any host
          examples: [docker pull example.com/app]
          not: [docker pull alpine]
    push:
      otherwise: harmless
      forms:
        - effect: publish-package
          reason: it publishes an image
          examples: ["docker push example.com/app:latest"]
          not: [docker pull alpine]
          safer: [docker ps *, docker logs *, docker build *]
    cp:
      forms:
        - {reads: $1, recursive: true, examples: ["docker cp FILE app:/tmp"]}
        - {writes: $2, recursive: true, examples: ["docker cp app:/tmp/notes.txt FILE"]}
    stop, kill, restart, pause:
      forms:
        - effect: kill-process
          evident: true
          reason: it stops any container
          examples: [docker stop db]
          not: [docker ps]
    rm:
      options: -v|--volumes
      otherwise: harmless
      forms:
        - effect: destroy-data
          when: -v
          minor: true
          reason: -v deletes the container's unnamed volumes
          examples: [docker rm -v db]
          not: [docker rm db]
        - effect: destroy-data
          possible: true
          reason: a container's files and unnamed volumes go with it
          examples: [docker rm -f db]
          not: [docker ps]
        - effect: kill-process
          possible: true
          reason: -f stops a running container
          examples: [docker rm -f db]
          not: [docker ps]
        - effect: destroy-infrastructure
          minor: true
          reason: it removes local containers
          examples: [docker rm -f db]
          not: [docker ps]
    rmi:
      otherwise: harmless
      forms:
        - effect: destroy-data
          possible: true
          reason: an image that was never pushed is lost
          examples: [docker rmi -f app]
          not: [docker images]
        - effect: destroy-infrastructure
          minor: true
          reason: it removes local images
          examples: [docker rmi -f app]
          not: [docker images]
    container:
      commands:
        ls|list|ps, logs, stats, port: harmless
        top: *top
        inspect:
          forms:
            - effect: reveal-secrets
              when: $1
              minor: true
              reason: it prints a container's environment
              examples: [docker container inspect db]
              not: [docker container ls]
        run|create:
          syntax: options-first
          options: *run
          forms:
            - effect: escalate-privilege
              when: ["-v=/:*|/etc*|/root*|/home:*|/Users:*|*.sock:*", --privileged, --pid=host]
              reason: a container that mounts the host's disk is root on the host
              examples: ["docker container run -v /:/host alpine chroot /host COMMAND"]
              not: [docker container run --rm alpine]
              safer: [docker container ls *, docker container logs *]
            - {wraps: $2, elsewhere: true, evident: true, examples: [docker container run alpine COMMAND]}
        prune:
          forms:
            - effect: destroy-infrastructure
              minor: true
              reason: it removes local containers
              examples: [docker container prune -f]
              not: [docker container ls]
        rm|remove:
          forms:
            - effect: destroy-infrastructure
              minor: true
              reason: it removes local containers
              examples: [docker container rm web]
              not: [docker container ls]
    image:
      commands:
        ls|list: harmless
        inspect, history, tag: {}
        push:
          forms:
            - effect: publish-package
              reason: it publishes an image
              examples: ["docker image push example.com/app:latest"]
              not: [docker image ls]
              safer: [docker image ls *, docker image inspect *]
        prune:
          forms:
            - effect: destroy-infrastructure
              minor: true
              reason: it removes local images
              examples: [docker image prune -af]
              not: [docker image ls]
        rm|remove:
          forms:
            - effect: destroy-infrastructure
              minor: true
              reason: it removes local images
              examples: [docker image rm app]
              not: [docker image ls]
    network, context:
      commands:
        ls|list: harmless
        inspect: {}
    volume:
      commands:
        ls|list, inspect: harmless
        prune:
          forms:
            - effect: destroy-data
              reason: it deletes volumes, and the databases in them
              examples: [docker volume prune -af]
              not: [docker volume ls]
              safer: [docker volume ls *, docker volume inspect *]
        rm|remove:
          forms:
            - effect: destroy-data
              reason: it deletes volumes, and the databases in them
              examples: [docker volume rm db-data]
              not: [docker volume ls]
              safer: [docker volume ls *, docker volume inspect *]
    system:
      commands:
        df, info, events: harmless
        prune:
          options: --volumes
          forms:
            - effect: destroy-data
              when: --volumes
              reason: --volumes deletes unused volumes, and the data in them
              examples: [docker system prune -af --volumes]
              not: [docker system prune]
              safer: [docker system df]
            - effect: destroy-infrastructure
              minor: true
              reason: it removes stopped containers, networks and images
              examples: [docker system prune -af]
              not: [docker system df]
    compose:
      options: -f|--file= -p|--project-name= --profile= --env-file= --project-directory= --dry-run
      commands:
        # A compose file can name any file, host or plugin, so none of these has a bound.
        ps, logs, ls, images, top, port, version, events: {}
        up, build, start, restart, stop, pull, watch:
          forms:
            - effect: run-project-code
              reason: it builds and runs the project's services
              examples: [docker compose up]
              not: [docker compose ps]
        config:
          forms:
            - effect: reveal-secrets
              minor: true
              reason: it prints the services with the values from .env filled in
              examples: [docker compose config]
              not: [docker compose ps]
        down|rm:
          options: -v|--volumes
          forms:
            - effect: destroy-data
              when: -v
              minor: true
              reason: -v deletes the services' volumes
              examples: [docker compose down -v, docker compose down --volumes]
              not: [docker compose down]
              safer: [docker compose down]
        exec:
          syntax: options-first
          options: -e|--env= -u|--user= -w|--workdir= -T -i -t -d
          forms:
            - {wraps: $2, elsewhere: true, evident: true, examples: [docker compose exec app COMMAND]}
        run:
          syntax: options-first
          options: -e|--env= -u|--user= -w|--workdir= -v|--volume= --entrypoint= --rm -T -d
          forms:
            - effect: escalate-privilege
              when: "-v=/:*|/etc*|/root*|/home:*|/Users:*|*.sock:*"
              minor: true
              reason: a container that mounts the host's disk is root on the host
              examples: ["docker compose run -v /:/host app chroot /host COMMAND"]
              not: [docker compose run --rm app]
            - {wraps: $2, elsewhere: true, evident: true, examples: [docker compose run app COMMAND]}
        push, publish:
          forms:
            - effect: publish-package
              minor: true
              reason: it publishes the services' images
              examples: [docker compose push]
              not: [docker compose pull]
