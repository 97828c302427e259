# Runs a suite in four shards. It passes kubernetes-validate; it has not run on a cluster.
#
# The image is Debian 12 with lakequake's .deb and a user 1000, who has run "lakequake install STACK".
# The claim must allow ReadWriteMany. Afterwards, wherever it is mounted:
#   lakequake report lakequake-ci/shard-* --require ci --out report
apiVersion: batch/v1
kind: Job
metadata:
  name: lakequake-ci
spec:
  completionMode: Indexed
  completions: 4 # as many as --shard says
  parallelism: 4
  backoffLimitPerIndex: 0 # a violation is never tried again, and does not stop the other shards
  activeDeadlineSeconds: 3600
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      # This, the unmasked /proc and the two profiles let lakequake make its sandbox. Without them
      # it runs on loopback, with no disk or network faults.
      hostUsers: false
      securityContext:
        runAsUser: 1000
        runAsNonRoot: true
        fsGroup: 1000
        seccompProfile:
          type: Unconfined
        appArmorProfile:
          type: Unconfined
      containers:
        - name: shard
          image: lakequake:0.1.0
          command: [sh, -c]
          args: # Kubernetes turns $$ into $
            - >-
              shard=$$((JOB_COMPLETION_INDEX + 1));
              exec lakequake run ci --stack pyiceberg --shard "$shard/4" --out "/runs/$JOB_NAME/shard-$shard"
          env:
            - name: CI
              value: "true"
            - name: JOB_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['batch.kubernetes.io/job-name']
          securityContext:
            procMount: Unmasked
          resources:
            requests:
              cpu: "2"
              memory: 3Gi # 8Gi for a streaming stack
            limits:
              memory: 3Gi
          volumeMounts:
            - name: runs
              mountPath: /runs
      volumes:
        - name: runs
          persistentVolumeClaim:
            claimName: lakequake-runs
