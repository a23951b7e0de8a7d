# Needs a Secret named tabletalk that holds the settings as TABLETALK_ variables. See docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - disruption-budget.yaml
images:
  - name: tabletalk
    newName: tabletalk # The registry path of the image.
    newTag: 0.1.0
