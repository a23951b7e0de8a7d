apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tabletalk
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: tabletalk
