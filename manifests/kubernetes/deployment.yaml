apiVersion: apps/v1
kind: Deployment
metadata:
  name: tabletalk
  labels:
    app.kubernetes.io/name: tabletalk
spec:
  replicas: 3
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: tabletalk
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tabletalk
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      # The Service would otherwise add variables such as TABLETALK_PORT, and an unknown TABLETALK_ variable is an error.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # The preStop delay, then at most 23 seconds for HTTP requests and 22 for chat questions.
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: tabletalk
      containers:
        - name: tabletalk
          image: tabletalk
          args: [serve]
          envFrom:
            - secretRef:
                name: tabletalk
          env:
            # Explicit, so that a pod cannot start without it: each replica would use its own ephemeral state database.
            - name: TABLETALK_STATE_URL
              valueFrom:
                secretKeyRef:
                  name: tabletalk
                  key: TABLETALK_STATE_URL
          ports:
            - name: http
              containerPort: 8080
          startupProbe:
            httpGet: {path: /api/live, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /api/live, port: http}
            timeoutSeconds: 3
          readinessProbe:
            httpGet: {path: /api/ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          lifecycle:
            # Requests arrive until every proxy has removed the pod's endpoint.
            preStop:
              exec:
                command: [sleep, "5"]
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: home, mountPath: /var/lib/tabletalk}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: home, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
