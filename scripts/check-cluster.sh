#!/usr/bin/env bash
# Applies deploy/ to a real Kubernetes control plane on loopback. It has no node, so pods are
# admitted but never run. Needs etcd, kube-apiserver, kube-controller-manager, kubectl and openssl.
set -euo pipefail
cd "$(dirname "$0")/../deploy/kubernetes"
for tool in etcd kube-apiserver kube-controller-manager kubectl openssl; do
  command -v "$tool" >/dev/null || { echo "error: $tool is not on PATH" >&2; exit 1; }
done

work=$(mktemp -d)
started=()
finish() {
  local status=$?
  [ $status -eq 0 ] || tail -n 5 "$work"/*.log >&2
  kill -KILL "${started[@]}" 2>/dev/null || true
  wait 2>/dev/null
  rm -r "$work"
  exit $status
}
trap finish EXIT
start() {
  "$@" >"$work/$1.log" 2>&1 &
  started+=($!)
}
fail() { echo "FAILED: $*" >&2; exit 1; }
eventually() {
  for _ in $(seq 180); do
    "$@" >"$work/last-try.log" 2>&1 && return
    kill -0 "${started[-1]}" || break
    sleep 1
  done
  fail "$*"
}
free_port() {
  node -e 'const server = net.createServer().listen(0, "127.0.0.1", () => {
    console.log(String(server.address().port));
    server.close();
  })'
}

store=http://127.0.0.1:$(free_port)
port=$(free_port)
token=$(openssl rand -hex 16)
echo "$token,admin,admin,system:masters" >"$work/tokens.csv"
openssl genrsa -out "$work/accounts.key" 2048 2>/dev/null
start etcd --data-dir "$work/etcd" --listen-client-urls "$store" --advertise-client-urls "$store" \
  --listen-peer-urls "http://127.0.0.1:$(free_port)"
start kube-apiserver --etcd-servers "$store" --cert-dir "$work" --secure-port "$port" \
  --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --endpoint-reconciler-type none \
  --service-cluster-ip-range 192.0.2.0/24 --token-auth-file "$work/tokens.csv" \
  --authorization-mode RBAC --service-account-issuer https://127.0.0.1 \
  --service-account-key-file "$work/accounts.key" \
  --service-account-signing-key-file "$work/accounts.key"

# The caller's own clusters are out of reach from here on.
export KUBECONFIG=$work/config KUBECACHEDIR=$work/cache
{
  kubectl config set-cluster check --server "https://127.0.0.1:$port" \
    --certificate-authority "$work/apiserver.crt"
  kubectl config set-credentials check --token "$token"
  kubectl config set-context check --cluster check --user check --namespace codedrill
  kubectl config use-context check
} >/dev/null
eventually kubectl get --raw /readyz
start kube-controller-manager --kubeconfig "$KUBECONFIG" --secure-port 0 --leader-elect=false \
  --controllers deployment,replicaset,serviceaccount,disruption,horizontalpodautoscaling

prints() { [ "$("${@:2}")" = "$1" ]; }
field() { kubectl get "$1" codedrill --output "jsonpath={$2}"; }
count_pods() { kubectl get pods --output name "$@" | wc -l | tr -d ' '; }
selector() { field "$1" "$2" | tr -d '{}"' | tr : =; }

kubectl apply --warnings-as-errors --validate=strict --kustomize base
replicas=$(field hpa .spec.minReplicas)
eventually prints "$replicas" count_pods
echo "ok: the autoscaler asks for $replicas pods, and restricted pod security admits them"
eventually prints "$replicas" field pdb .status.expectedPods
prints "$replicas" count_pods --selector "$(selector service .spec.selector)" ||
  fail "the Service misses pods"
prints "$replicas" count_pods --selector "$(selector networkpolicy .spec.podSelector.matchLabels)" ||
  fail "the network policy misses pods"
echo "ok: the disruption budget, the Service and the network policy cover every pod"

kubectl apply --warnings-as-errors --validate=strict --kustomize with-packs >/dev/null
eventually prints codedrill-packs kubectl get pods --output 'jsonpath={..claimName}'
echo "ok: a rolling update admits one pod with the packs' volume"

refusal=$(kubectl run unconfined --image codedrill --dry-run=server 2>&1) &&
  fail "the namespace admits a pod with no security context"
[[ $refusal == *'violates PodSecurity "restricted'* ]] || fail "$refusal"
echo "ok: the namespace refuses a pod with no security context"
