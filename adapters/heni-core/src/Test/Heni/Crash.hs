{-# LANGUAGE OverloadedStrings #-}

-- | Crash probes. They need no test adapter.
module Test.Heni.Crash (recordCrashProbe) where

import Control.Concurrent.MVar (MVar, newMVar, withMVar)
import Data.Aeson ((.=))
import qualified Data.ByteString.Lazy as Bytes
import System.Directory (renameFile)
import System.FilePath (replaceFileName, (<.>))
import System.IO.Unsafe (unsafePerformIO)
import Test.Heni.Attempt

-- | Call it just before the operation that a fault should make fatal. The last probe counts. Outside an attempt it
-- does nothing.
recordCrashProbe :: String -> IO ()
recordCrashProbe name = currentAttempt >>= mapM_ record
  where
    -- The rename leaves a whole probe, whenever another thread crashes.
    record attempt = withMVar probeLock $ \() -> do
      let probe = replaceFileName (evidenceFile attempt) "probe.json"
      Bytes.writeFile (probe <.> "draft") (encodeRecord attempt ("probe" .= name))
      renameFile (probe <.> "draft") probe

-- | GHC refuses a second writer of one file.
probeLock :: MVar ()
probeLock = unsafePerformIO (newMVar ())
{-# NOINLINE probeLock #-}
