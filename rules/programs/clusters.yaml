kubectl|k|kubecolor, oc:
  syntax: inherited
  options: >-
    -n|--namespace= --context= --cluster= --user= --kubeconfig= -s|--server= --token= --as=
    --request-timeout= -v= -o|--output= -l|--selector= -A|--all-namespaces --dry-run=? --log-file=
    --profile= --profile-output=
  evidence: {read: kubectl 1.32.4 help, for: kubectl}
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
      examples:
        - kubectl get pods --server URL
        - kubectl describe pods --server URL
        - kubectl logs web --server URL
        - kubectl top pods --server URL
        - kubectl exec web --server URL -- true
        - kubectl apply -f deploy.yaml --server URL
        - kubectl delete pod web --server URL
        - kubectl rollout status deployment/web --server URL
      not: [kubectl get pods]
    - {writes: [--log-file, --profile-output], minor: true,
       examples: [kubectl version --profile cpu --profile-output FILE]}
  commands:
    describe, logs, top, explain, version, api-resources, api-versions, events, wait: {}
    get:
      options: --raw= --template= -f|--filename= -k|--kustomize=
      forms:
        - effect: reveal-secrets
          when:
            - $1~(?i)(.*,)?secrets?([,/.].*)? -o~(yaml|json|go-|templ|custom).*
            - $1~(?i)(.*,)?secrets?([,/.].*)? --template
          reason: it prints the cluster's secrets
          examples: [kubectl get secrets -o yaml, kubectl get secret db -o json]
          not: [kubectl get secrets, kubectl get pods -o yaml]
          safer: [kubectl get pods *, kubectl get deployments *, kubectl describe *]
        - effect: reveal-secrets
          when: [--raw=*secrets*, '$1=*/* $2+~(?i)secrets?/.* -o', -f -o, -k -o]
          minor: true
          reason: --raw, -f and a list of kind/name pairs reach secrets too
          examples: [kubectl get --raw /api/v1/secrets, kubectl get pod/web secret/db -o yaml]
          not: [kubectl get --raw /healthz]
        - reads: [-o=*-file=FILE, --template]
          minor: true
          examples: [kubectl get pods -o go-template-file=FILE]
    delete:
      forms:
        - effect: destroy-infrastructure
          unless: --dry-run=client|server
          reason: it deletes the cluster's resources
          examples: [kubectl delete namespace production, kubectl delete pod web]
          not: [kubectl delete pod web --dry-run=client]
          safer: [kubectl get pods *, kubectl describe *, kubectl logs *]
    apply, create, replace, edit, expose:
      forms:
        - effect: change-infrastructure
          unless: --dry-run=client|server
          reason: it changes what runs in the cluster
          examples: [kubectl apply -f deploy.yaml]
          not: [kubectl apply -f deploy.yaml --dry-run=client]
          safer: [kubectl get pods *, kubectl describe *, kubectl logs *]
    scale:
      forms:
        - effect: change-infrastructure
          unless: --dry-run=client|server
          reason: it changes how many copies of a workload run
          examples: [kubectl scale deployment/web --replicas=0]
          not: [kubectl get pods]
          safer: [kubectl get pods *, kubectl describe *, kubectl logs *]
    patch:
      forms:
        - effect: change-infrastructure
          unless: --dry-run=client|server
          reason: it changes a resource in place
          examples: [kubectl patch deployment/web --patch-file change.yaml]
          not: [kubectl get pods]
          safer: [kubectl get pods *, kubectl describe *, kubectl logs *]
    set:
      forms:
        - effect: change-infrastructure
          unless: --dry-run=client|server
          reason: it changes the image or settings of a workload
          examples: [kubectl set image deployment/web web=example.com/web]
          not: [kubectl get pods]
          safer: [kubectl get pods *, kubectl describe *, kubectl logs *]
    run:
      forms:
        - effect: change-infrastructure
          unless: --dry-run=client|server
          reason: it starts any image in the cluster
          examples: [kubectl run job --image=alpine]
          not: [kubectl get pods]
          safer: [kubectl get pods *, kubectl describe *, kubectl logs *]
    label, annotate:
      forms:
        - effect: change-infrastructure
          unless: --dry-run=client|server
          reason: it changes the marks that select and configure a resource
          examples: [kubectl label pod web tier=none]
          not: [kubectl get pods]
          safer: [kubectl get pods *, kubectl describe *, kubectl logs *]
    drain, cordon, uncordon:
      forms:
        - effect: change-infrastructure
          unless: --dry-run=client|server
          reason: it takes a node out of service, or back in
          examples: [kubectl drain node-1]
          not: [kubectl get pods]
          safer: [kubectl get pods *, kubectl describe *, kubectl logs *]
    rollout:
      commands:
        status, history: {}
        restart, undo, pause, resume:
          forms:
            - effect: change-infrastructure
              evident: true
              reason: it restarts or rolls back a workload
              examples: [kubectl rollout restart deployment/web]
              not: [kubectl rollout status deployment/web]
              safer: [kubectl rollout status *]
    exec|debug:
      options: -c|--container= -i|--stdin -t|--tty -f|--filename=
      forms:
        - {wraps: --, when: ['$1~\w.*', -f], elsewhere: true, examples: [kubectl exec web -- COMMAND]}
    cp:
      options: -c|--container=
      forms:
        - {reads: $1, recursive: true, examples: ["kubectl cp FILE web:/tmp/copy"]}
        - {writes: $2, recursive: true, examples: ["kubectl cp web:/tmp/notes.txt FILE"]}
    config:
      commands:
        current-context, get-contexts, get-clusters: {}
        view:
          options: --raw --flatten
          forms:
            - effect: reveal-secrets
              when: [--raw, --flatten]
              reason: --raw prints the cluster's keys and tokens
              examples: [kubectl config view --raw]
              not: [kubectl config view]
              safer: [kubectl config current-context, kubectl config get-contexts]

helm:
  syntax: inherited
  options: -n|--namespace= --kube-context= --kubeconfig= --post-renderer= --dry-run=? --debug -o|--output=
  evidence: {read: helm 4.2.0 help}
  forms:
    - effect: run-code
      when: [--post-renderer, --kubeconfig]
      minor: true
      reason: --post-renderer names a program that helm runs
      examples: [helm template . --post-renderer ./other.sh]
      not: [helm template .]
  commands:
    list|ls, history, version, search, env: {}
    status:
      forms:
        - effect: reveal-secrets
          when: -o=json|yaml
          minor: true
          reason: as JSON or YAML it prints the release's values
          examples: [helm status web -o json]
          not: [helm status web]
    uninstall|delete|del|un:
      forms:
        - effect: destroy-infrastructure
          unless: --dry-run
          reason: it removes a release from the cluster
          examples: [helm uninstall web]
          not: [helm uninstall web --dry-run=client]
          safer: [helm list *, helm status *, helm template *, helm lint *]
    upgrade, install:
      forms:
        - effect: change-infrastructure
          unless: --dry-run
          reason: it changes what runs in the cluster
          examples: [helm upgrade web ./chart]
          not: [helm upgrade web ./chart --dry-run=client]
          safer: [helm list *, helm status *, helm template *, helm lint *]
        - effect: change-infrastructure
          when: --dry-run=none|false
          minor: true
          reason: --dry-run=none is no dry run
          examples: [helm upgrade web ./chart --dry-run=none]
          not: [helm upgrade web ./chart --dry-run]
    rollback:
      forms:
        - effect: change-infrastructure
          unless: --dry-run
          reason: it returns a release to an earlier version
          examples: [helm rollback web]
          not: [helm rollback web --dry-run=client]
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

kind:
  forms:
    - effect: destroy-infrastructure
      when: $1=delete
      minor: true
      reason: it deletes a local cluster
      examples: [kind delete cluster]
      not: [kind get clusters]

minikube:
  forms:
    - effect: destroy-infrastructure
      when: $1=delete
      minor: true
      reason: it deletes a local cluster
      examples: [minikube delete]
      not: [minikube status]

eksctl, kops:
  forms:
    - effect: destroy-infrastructure
      when: $1=delete
      reason: it deletes a cluster, or what runs in it
      examples: [eksctl delete cluster --name prod]
      not: [eksctl get clusters]
      safer: [eksctl get *]
    - effect: change-infrastructure
      when: $1=create|upgrade|update|scale
      reason: it changes a cluster, or what runs in it
      examples: [eksctl upgrade cluster --name prod]
      not: [eksctl get clusters]

argocd:
  forms:
    - effect: destroy-infrastructure
      when: $2=delete|rm
      reason: it deletes a cluster, or what runs in it
      examples: [argocd app delete web --yes]
      not: [argocd app list]
      safer: [argocd app list *, argocd app get *]
    - effect: change-infrastructure
      when: $2=create|set|sync|rollback|patch
      reason: it changes a cluster, or what runs in it
      examples: [argocd app sync web]
      not: [argocd app diff web]

flux:
  forms:
    - effect: destroy-infrastructure
      when: $1=delete|uninstall
      reason: it deletes a cluster, or what runs in it
      examples: [flux uninstall --silent]
      not: [flux get all]
      safer: [flux get *, flux logs *]
    - effect: change-infrastructure
      when: $1=create|bootstrap|reconcile|suspend|resume
      reason: it changes a cluster, or what runs in it
      examples: [flux suspend kustomization web]
      not: [flux get all]

skaffold:
  forms:
    - effect: destroy-infrastructure
      when: $1=delete
      reason: it deletes a cluster, or what runs in it
      examples: [skaffold delete]
      not: [skaffold version]
    - effect: change-infrastructure
      when: $1=run|deploy|dev|apply
      evident: true
      reason: it changes a cluster, or what runs in it
      examples: [skaffold run]
      not: [skaffold render]

helmfile:
  forms:
    - effect: destroy-infrastructure
      when: $1=destroy|delete
      reason: it deletes a cluster, or what runs in it
      examples: [helmfile destroy]
      not: [helmfile diff]
      safer: [helmfile diff *, helmfile template *]
    - effect: change-infrastructure
      when: $1=apply|sync
      reason: it changes a cluster, or what runs in it
      examples: [helmfile apply]
      not: [helmfile diff]
