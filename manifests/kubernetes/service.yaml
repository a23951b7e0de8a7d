apiVersion: v1
kind: Service
metadata:
  name: tabletalk
  labels:
    app.kubernetes.io/name: tabletalk
spec:
  selector:
    app.kubernetes.io/name: tabletalk
  ports:
    - name: http
      port: 80
      targetPort: http
