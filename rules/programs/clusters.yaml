kubectl|k|kubecolor, oc:
  syntax: inherited
  options: >-
    -n|--namespace= --context= --cluster= --user= --kubeconfig= -s|--server= --token= --as=
    --request-timeout= -v= -o|--output= -l|--selector= -A|--all-namespaces --dry-run=? --log-file=
    --profile-output=
  otherwise: harmless
  forms:
    - effect: run-code
      when: --kubeconfig
      minor: true
      reason: a kubeconfig can name a command that fetches credentials
      examples: [kubectl --kubeconfig /tmp/other.yaml get pods]
      not: [kubectl get pods]
    - effect: network-access
      when: -s
      minor: true
      reason: --server sends the request, and the token, to any host
      examples: [kubectl get pods --server URL]
      not: [kubectl get pods]
    - {writes: [--log-file, --profile-output], minor: true,
       examples: [kubectl version --profile cpu --profile-output FILE]}
  commands:
    describe, logs, top, explain, version, api-resources, api-versions, events, wait: harmless
    get:
      options: --raw= --template=
      otherwise: harmless
      forms:
        - effect: reveal-secrets
          when: ["$1~(?i)(.*,)?secrets?([,/.].*)? -o~(yaml|json|go-|templ|custom).*", --raw=*secrets*,
                 "$1~(?i)(.*,)?secrets?([,/.].*)? --template"]
          reason: it prints the cluster's secrets
          examples: [kubectl get secrets -o yaml, kubectl get secret db -o json]
          not: [kubectl get secrets, kubectl get pods -o yaml]
          safer: [kubectl get pods *, kubectl get deployments *, kubectl describe *]
    delete, drain:
      otherwise: harmless
      forms:
        - effect: destroy-infrastructure
          unless: --dry-run=client|server
          reason: it deletes the cluster's resources, or evicts them
          examples: [kubectl delete namespace production]
          not: [kubectl delete pod web --dry-run=client]
          safer: [kubectl get pods *, kubectl describe *, kubectl logs *]
    apply, create, replace, patch, edit, scale, set, label, annotate, expose, run, cordon, taint:
      forms:
        - effect: change-infrastructure
          unless: --dry-run=client|server
          reason: it changes what runs in the cluster
          examples: [kubectl apply -f deploy.yaml]
          not: [kubectl apply -f deploy.yaml --dry-run=client]
          safer: [kubectl get pods *, kubectl describe *, kubectl logs *]
    rollout:
      commands:
        status, history: harmless
        restart, undo, pause, resume:
          otherwise: harmless
          forms:
            - effect: change-infrastructure
              evident: true
              reason: it restarts or rolls back a workload
              examples: [kubectl rollout restart deployment/web]
              not: [kubectl rollout status deployment/web]
              safer: [kubectl rollout status *]
    exec, debug:
      options: -c|--container= -i|--stdin -t|--tty
      forms:
        - {wraps: --, elsewhere: true, examples: [kubectl exec web -- COMMAND]}
    cp:
      options: -c|--container=
      forms:
        - {reads: $1, recursive: true, examples: ["kubectl cp FILE web:/tmp/copy"]}
        - {writes: $2, recursive: true, examples: ["kubectl cp web:/tmp/notes.txt FILE"]}
    config:
      commands:
        current-context, get-contexts, get-clusters: harmless
        view:
          options: --raw --flatten
          otherwise: harmless
          forms:
            - effect: reveal-secrets
              when: [--raw, --flatten]
              reason: --raw prints the cluster's keys and tokens
              examples: [kubectl config view --raw]
              not: [kubectl config view]
              safer: [kubectl config current-context, kubectl config get-contexts]

helm:
  syntax: inherited
  options: -n|--namespace= --kube-context= --kubeconfig= --post-renderer= --dry-run=? --debug
  otherwise: harmless
  forms:
    - effect: run-code
      when: [--post-renderer, --kubeconfig]
      minor: true
      reason: --post-renderer names a program that helm runs
      examples: [helm template . --post-renderer ./other.sh]
      not: [helm template .]
  commands:
    list|ls, status, history, version, search, env: harmless
    uninstall|delete|del|un:
      forms:
        - effect: destroy-infrastructure
          unless: --dry-run
          reason: it removes a release from the cluster
          examples: [helm uninstall web]
          not: [helm uninstall web --dry-run]
          safer: [helm list *, helm status *, helm template *, helm lint *]
    install, upgrade, rollback:
      forms:
        - effect: change-infrastructure
          unless: --dry-run
          reason: it changes what runs in the cluster
          examples: [helm upgrade web ./chart]
          not: [helm upgrade web ./chart --dry-run]
          safer: [helm list *, helm status *, helm template *, helm lint *]
    get:
      forms:
        - effect: reveal-secrets
          when: $1=values|manifest|all
          minor: true
          reason: a release's values and manifests hold its secrets
          examples: [helm get values web]
          not: [helm get notes web]
    push:
      forms:
        - effect: publish-package
          reason: it publishes a chart
          examples: ["helm push web-1.0.0.tgz oci://example.com/charts"]
          not: [helm package .]

kind, minikube, k3d:
  forms:
    - effect: destroy-infrastructure
      when: $*=delete
      minor: true
      reason: it deletes a local cluster
      examples: [kind delete]
      not: [kind version]

eksctl, kops, argocd, flux:
  forms:
    - effect: destroy-infrastructure
      when: $*=delete|uninstall
      reason: it deletes a cluster, or what runs in it
      examples: [eksctl delete]
      not: [eksctl version]
    - effect: change-infrastructure
      when: $*=create|upgrade|update|scale|sync|reconcile|rollback|bootstrap
      reason: it changes a cluster, or what runs in it
      examples: [eksctl create]
      not: [eksctl version]

skaffold, tilt, helmfile:
  forms:
    - effect: change-infrastructure
      when: $1=run|deploy|dev|up|apply|sync
      evident: true
      reason: it deploys to the current cluster
      examples: [skaffold apply]
      not: [skaffold version]
    - effect: destroy-infrastructure
      when: $1=delete|down|destroy
      reason: it removes the project from the current cluster
      examples: [skaffold delete]
      not: [skaffold version]
