name: seraph-bridge
kind: exclusive
description: Local graph memory on Holographic's store, with search in Chinese and English.
